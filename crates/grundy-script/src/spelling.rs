//! Names that were probably meant.

/// "; did you mean `x`?" for the known name that is nearest to `name`, or nothing if none is near.
pub fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let allowed = (name.chars().count() / 3).min(3);
    let candidates = known.filter(|other| *other != name && other.len().abs_diff(name.len()) <= 3 && other.len() < 100);
    let distances = candidates.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    match distances.min() {
        Some((distance, nearest)) if distance <= allowed => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
