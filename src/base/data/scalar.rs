//! The values that are neither a list nor a map.

use compact_str::CompactString;

#[derive(Clone, Debug)]
pub enum Scalar {
    Null,
    Bool(bool),
    Int(i64),
    /// The decimal digits of an integer that is too large for `Int`.
    Big(CompactString),
    Float(f64),
    Text(CompactString),
    /// A date or a timestamp, in ISO form.
    Date(CompactString),
    /// Text that still holds a reference with no target in this view.
    Open(CompactString),
}

impl Scalar {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Scalar::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Python compares `1`, `1.0` and `True` as equal.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Scalar::Bool(flag) => Some(f64::from(u8::from(flag))),
            Scalar::Int(number) => Some(number as f64),
            Scalar::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Python's `repr()`.
    #[cfg(test)]
    pub fn repr(&self) -> String {
        super::python::scalar_repr(self)
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Scalar) -> bool {
        use Scalar::{Big, Bool, Date, Float, Int, Null, Open, Text};
        match (self, other) {
            (Null, Null) => true,
            (Bool(a), Bool(b)) => a == b,
            (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Big(a), Big(b)) | (Text(a), Text(b)) | (Date(a), Date(b)) | (Open(a), Open(b)) => {
                a == b
            }
            _ => false,
        }
    }
}
