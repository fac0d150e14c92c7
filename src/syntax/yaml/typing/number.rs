//! Integers and floats in YAML 1.1: bases 2, 8, 10, 16 and 60, with `_` among the digits.

use compact_str::format_compact;
use num_bigint::BigInt;

use crate::base::data::Scalar;

/// Python refuses to convert longer integers.
const MOST_DIGITS: usize = 4300;

pub fn integer(text: &str) -> Option<Scalar> {
    if text.len() > MOST_DIGITS {
        return None;
    }
    let negative = text.starts_with('-');
    let body = without_sign(text);
    let size = if let Some((head, groups)) = body.split_once(':') {
        base_sixty_integer(head, groups)?
    } else {
        let (radix, digits) = match body.as_bytes() {
            [b'1'..=b'9', ..] => (10, body),
            [b'0', b'b', ..] => (2, &body[2..]),
            [b'0', b'x', ..] => (16, &body[2..]),
            [b'0', ..] => (8, body),
            _ => return None,
        };
        if !is_digits(digits, radix) {
            return None;
        }
        // Nearly every integer ends here, with no allocation.
        if let Ok(size) = i64::from_str_radix(digits, radix) {
            return Some(Scalar::Int(if negative { -size } else { size }));
        }
        big_integer(digits, radix)?
    };
    let number = if negative { -size } else { size };
    match i64::try_from(&number) {
        Ok(small) => Some(Scalar::Int(small)),
        Err(_) => Some(Scalar::Big(format_compact!("{number}"))),
    }
}

fn big_integer(digits: &str, radix: u32) -> Option<BigInt> {
    BigInt::parse_bytes(digits.replace('_', "").as_bytes(), radix)
}

fn base_sixty_integer(head: &str, groups: &str) -> Option<BigInt> {
    if !matches!(head.as_bytes(), [b'1'..=b'9', ..]) || !is_digits(head, 10) {
        return None;
    }
    let mut size = big_integer(head, 10)?;
    for group in base_sixty_groups(groups)? {
        size = size * 60 + group;
    }
    Some(size)
}

pub fn float(text: &str) -> Option<f64> {
    let body = without_sign(text);
    let is_signed = body.len() < text.len();
    let size = match body {
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        ".nan" | ".NaN" | ".NAN" if !is_signed => f64::NAN,
        _ if starts_with_digit(body) => finite_float(body)?,
        // `.5` is a float, but `-.5` is a string.
        _ if !is_signed && body.strip_prefix('.').is_some_and(starts_with_digit) => {
            finite_float(body)?
        }
        _ => return None,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// The point is required, and so is the sign of an exponent.
fn finite_float(text: &str) -> Option<f64> {
    let (whole, after_point) = text.split_once('.')?;
    if let Some((head, groups)) = whole.split_once(':') {
        return base_sixty_float(head, groups, after_point);
    }
    let fraction = match after_point.split_once(['e', 'E']) {
        Some((_, power)) if !power.starts_with(['+', '-']) || power.contains('_') => return None,
        Some((fraction, _)) => fraction,
        None => after_point,
    };
    if !is_digits(whole, 10) || !is_digits(fraction, 10) {
        return None;
    }
    decimal(text)
}

/// Sums from the right, as PyYAML does, so that it rounds alike.
fn base_sixty_float(head: &str, groups: &str, fraction: &str) -> Option<f64> {
    if !is_digits(head, 10) || !is_digits(fraction, 10) {
        return None;
    }
    let mut groups = base_sixty_groups(groups)?;
    let mut sum = decimal(&format!("{}.{fraction}", groups.pop()?))?;
    let mut base = 60.0;
    for group in groups.into_iter().rev() {
        sum += f64::from(group) * base;
        base *= 60.0;
    }
    Some(sum + decimal(head)? * base)
}

/// The two-digit groups after the colons of `1:30:00`.
fn base_sixty_groups(text: &str) -> Option<Vec<u8>> {
    let mut groups = Vec::new();
    for digits in text.split(':') {
        let group: u8 = digits.parse().ok()?;
        if group >= 60 || digits.len() > 2 || !is_digits(digits, 10) {
            return None;
        }
        groups.push(group);
    }
    Some(groups)
}

fn decimal(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok()
}

fn without_sign(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

fn is_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|letter| letter == '_' || letter.is_digit(radix))
}
