//! The page around a figure.

use crate::legend::{self, Key};
use crate::palette::{INK, MUTED, PAPER};
use crate::svg::{Drawing, Font, escaped};

const MARGIN: f64 = 24.0;

/// The whole document: the heading, the legend, and the figure below them.
pub fn document(title: &str, subtitle: &str, keys: &[Key], figure: &Drawing) -> String {
    let (large, small) = (Font::new(19.0, INK).bold(), Font::new(13.0, MUTED));
    let inner = figure.width.max(large.width(title)).max(small.width(subtitle)).max(420.0);
    let legend = legend::draw(keys, inner);
    let (legend_top, mut page) = (MARGIN + 50.0, Drawing::default());
    let figure_top = legend_top + legend.height + 10.0;
    let width = (inner.max(legend.width) + 2.0 * MARGIN).ceil();
    let height = (figure_top + figure.height + MARGIN).ceil();
    page.rect((0.0, 0.0), (width, height), 0.0, PAPER);
    page.text((MARGIN, MARGIN + 8.0), title, large);
    page.text((MARGIN, MARGIN + 33.0), subtitle, small);
    page.place((MARGIN, legend_top), &legend);
    page.place(((width - figure.width) / 2.0, figure_top), figure);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         role='img' font-family='Inter, Helvetica, Arial, sans-serif' stroke-linejoin='round'>\n\
         <title>{}</title>\n<desc>{}</desc>\n{}</svg>\n",
        escaped(title),
        escaped(subtitle),
        page.elements
    )
}
