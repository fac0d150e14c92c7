//! Lays out the include chain of an inherited value: a staircase of boxes, from the edited file
//! down to the one that has the value. All numbers are pixels, and `templates/chain.html` draws
//! them.

/// Room for the outline of a box.
const MARGIN: usize = 1;
const STEP_RIGHT: usize = 28;
const STEP_DOWN: usize = 32;
const BOX_HEIGHT: usize = 22;
/// On both sides of a box's text together.
const BOX_PADDING: usize = 16;
/// The width of ten characters in the page's fixed-width font.
const TEN_CHARACTERS: usize = 73;
/// Room for the words beside a box.
const CAPTION_WIDTH: usize = 220;

pub struct ChainDiagram<'a> {
    pub boxes: Vec<ChainBox<'a>>,
    pub width: usize,
    pub height: usize,
}

pub struct ChainBox<'a> {
    pub place: &'a str,
    pub role: ChainRole,
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Copy)]
pub enum ChainRole {
    Edited,
    Between,
    Definition,
}

impl ChainDiagram<'_> {
    /// `None` if there are no places.
    pub fn new(places: &[String]) -> Option<ChainDiagram<'_>> {
        let mut boxes = Vec::new();
        for (position, place) in places.iter().enumerate() {
            let role = if position + 1 == places.len() {
                ChainRole::Definition
            } else if position == 0 {
                ChainRole::Edited
            } else {
                ChainRole::Between
            };
            boxes.push(ChainBox {
                place,
                role,
                x: MARGIN + position * STEP_RIGHT,
                y: MARGIN + position * STEP_DOWN,
                width: place.chars().count() * TEN_CHARACTERS / 10 + BOX_PADDING,
                height: BOX_HEIGHT,
            });
        }

        let right_edge = boxes.iter().map(|shape| shape.x + shape.width).max()?;
        let bottom_edge = boxes.last()?.y + BOX_HEIGHT;
        let width = right_edge + CAPTION_WIDTH;
        Some(ChainDiagram { boxes, width, height: bottom_edge + 2 * MARGIN })
    }
}

impl ChainRole {
    pub fn css_class(self) -> &'static str {
        match self {
            ChainRole::Edited => "heir",
            ChainRole::Between => "between",
            ChainRole::Definition => "source",
        }
    }

    pub fn caption(self) -> &'static str {
        match self {
            ChainRole::Edited => "gets the edit, and includes",
            ChainRole::Between => "includes",
            ChainRole::Definition => "sets the value",
        }
    }
}
