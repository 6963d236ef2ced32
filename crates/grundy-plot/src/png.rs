//! SVG to PNG, with fonts of our own, and the system's for other scripts.

use resvg::{tiny_skia, usvg};

const FONTS: [&[u8]; 2] = [include_bytes!("../fonts/Inter-Regular.otf"), include_bytes!("../fonts/Inter-SemiBold.otf")];

const MAX_PIXELS: f32 = 32e6;
const MAX_SIDE: f32 = 16_000.0;

/// Renders a document that this crate wrote.
pub fn render(svg: &str) -> Vec<u8> {
    pixels(svg).encode_png().expect("a picture with pixels can be encoded")
}

/// Whether a letter is past the Latin, Greek and Russian ones of our fonts.
fn is_of_another_script(letter: char) -> bool {
    letter.is_alphabetic() && letter > '\u{52f}'
}

fn pixels(svg: &str) -> tiny_skia::Pixmap {
    let mut options = usvg::Options::default();
    FONTS.iter().for_each(|font| options.fontdb_mut().load_font_data(font.to_vec()));
    if svg.chars().any(is_of_another_script) {
        options.fontdb_mut().load_system_fonts();
    }
    let tree = usvg::Tree::from_str(svg, &options).expect("our own SVG is well formed");
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (MAX_PIXELS / (width * height)).sqrt().min(MAX_SIDE / width.max(height)).min(2.0);
    let [columns, rows] = [width, height].map(|side| (side * scale).ceil() as u32);
    let mut pixmap = tiny_skia::Pixmap::new(columns, rows).expect("the size is bounded and not zero");
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap
}

#[cfg(test)]
mod tests {
    use crate::document::document;
    use crate::svg::Drawing;

    #[test]
    fn both_weights_of_text_show_without_installed_fonts() {
        let inked = |title, subtitle| {
            let pixmap = super::pixels(&document(title, subtitle, &[], &Drawing::default()));
            pixmap.pixels().iter().filter(|pixel| pixel.red() < 128).count()
        };
        assert_eq!(inked("", ""), 0);
        assert!(inked("Kayles", "") > 100);
        assert!(inked("", "misère") > 50);
    }

    #[test]
    fn markup_and_control_characters_stay_text() {
        let svg = document("</text><script>&\u{0}\u{1b}\u{ffff}", "]]>", &[], &Drawing::default());
        assert!(!svg.contains("<script") && svg.contains("&lt;script&gt;&amp;"));
        assert!(super::render(&svg).starts_with(b"\x89PNG"));
    }
}
