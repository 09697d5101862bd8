//! An SVG document that grows downward.

use std::io::{self, Write};

use super::super::style::{Colour, rgb};
use crate::report::terminal::safe;

/// The width of a character of the 13-pixel monospace font.
pub(super) const LETTER: f64 = 7.9;
const MARGIN: f64 = 24.0;

#[derive(Default)]
pub(super) struct Sheet {
    body: String,
    width: f64,
    height: f64,
}

pub(super) fn hex(colour: Colour) -> String {
    let colour = rgb(colour);
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
}

fn escaped(text: &str) -> String {
    safe(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Text with its middle at a place.
pub(super) fn label([x, y]: [f64; 2], text: &str, class: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" class=\"m {class}\">{}</text>\n",
        escaped(text)
    )
}

impl Sheet {
    /// Adds elements that fill a box of this size, below the others.
    pub(super) fn add(&mut self, [width, height]: [f64; 2], elements: &str) {
        self.body += &format!(
            "<g transform=\"translate({MARGIN} {:.0})\">\n{elements}</g>\n",
            self.height + MARGIN
        );
        self.width = self.width.max(width);
        self.height += height;
    }

    pub(super) fn gap(&mut self, height: f64) {
        self.height += height;
    }

    pub(super) fn line(&mut self, text: &str, class: &str) {
        let element = format!(
            "<text y=\"14\" class=\"{class}\" xml:space=\"preserve\">{}</text>\n",
            escaped(text)
        );
        self.add([text.chars().count() as f64 * LETTER, 20.0], &element);
    }

    /// Swatches, each with its meaning.
    pub(super) fn legend(&mut self, items: impl IntoIterator<Item = (String, String)>) {
        let (mut elements, mut x, mut y, mut width) = (String::new(), 0.0, 8.0, 0f64);
        for (colour, meaning) in items {
            let length = 36.0 + meaning.chars().count() as f64 * LETTER;
            if x > 0.0 && x + length > 720.0 {
                (x, y) = (0.0, y + 20.0);
            }
            elements += &format!(
                "<rect x=\"{x:.0}\" y=\"{y}\" width=\"12\" height=\"12\" fill=\"{colour}\" stroke=\"#999\"/>\
                 <text x=\"{:.0}\" y=\"{}\">{}</text>\n",
                x + 18.0,
                y + 11.0,
                escaped(&meaning)
            );
            x += length;
            width = width.max(x);
        }
        self.add([width, y + 18.0], &elements);
    }

    pub(super) fn write(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let [width, height] = [self.width, self.height].map(|side| (side + 2.0 * MARGIN).ceil());
        write!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<!-- caseforge -->
<title>{}</title>
<style>
text {{ font: 13px monospace; fill: #222 }}
.m {{ text-anchor: middle }} .b {{ font-weight: bold }} .faint {{ fill: #666 }} .light {{ fill: #fff }}
.halo {{ stroke: #fff; stroke-width: 3; paint-order: stroke }} .weight {{ fill: #b34700; font-size: 11px }}
.edge {{ stroke: #888; stroke-width: 1.3; fill: none }} .vertex {{ fill: #e3f1fb; stroke: #0087d7 }}
</style>
<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 1L10 5L0 9z" fill="#666"/></marker>
<rect width="100%" height="100%" fill="#fff"/>
{}</svg>
"##,
            escaped(title),
            self.body
        )
    }
}
