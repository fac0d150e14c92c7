//! The types that YAML 1.1, as PyYAML reads it, gives to unquoted text.

use compact_str::{CompactString, format_compact};
use num_bigint::BigInt;

use crate::base::data::{Name, Scalar};

/// Python refuses to convert longer integers.
const MOST_DIGITS: usize = 4300;

/// The value of a plain scalar, or `None` if it is a string.
pub fn plain(text: &str) -> Result<Option<Scalar>, String> {
    Ok(Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Scalar::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Scalar::Bool(false)
        }
        "=" | "<<" => return Err(format!("`{text}` needs quotes to be a value")),
        _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => return Ok(None),
        _ => match integer(text).or_else(|| float(text).map(Scalar::Float)) {
            Some(number) => number,
            None => return timestamp(text).transpose(),
        },
    }))
}

pub fn tagged(tag: &str, text: CompactString) -> Result<Scalar, String> {
    let typed = match (tag, plain(&text.to_lowercase()).ok().flatten()) {
        ("str" | "binary", _) => return Ok(Scalar::Text(text)),
        ("null", _) => Some(Scalar::Null),
        ("bool", found @ Some(Scalar::Bool(_)))
        | ("int", found @ Some(Scalar::Int(_) | Scalar::Big(_))) => found,
        ("float", found) => {
            text.parse().ok().or(found.and_then(|found| found.number())).map(Scalar::Float)
        }
        ("timestamp", _) => timestamp(&text).and_then(Result::ok),
        _ => None,
    };
    typed.ok_or_else(|| format!("`{text}` is not a `!!{tag}`"))
}

/// JSON has exponents without a point, which YAML 1.1 would read as strings.
pub fn json(text: &str) -> Scalar {
    match plain(text) {
        Ok(Some(scalar)) => scalar,
        _ => text.parse().map_or_else(|_| Scalar::Text(text.into()), Scalar::Float),
    }
}

/// What makes two keys the same key: to Python, `1`, `1.0` and `true` are one.
pub fn identity(key: Name) -> Name {
    match key.as_str() {
        _ if !key.is_typed() => key,
        "True" => Name::typed("1"),
        "False" => Name::typed("0"),
        text => Name::typed(text.strip_suffix(".0").unwrap_or(text)),
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|letter| letter == '_' || letter.is_digit(radix))
}

/// The two-digit groups after the colons of `1:30:00`.
fn sixties(groups: &str) -> Option<Vec<u8>> {
    let group =
        |text: &str| text.parse().ok().filter(|n| *n < 60 && text.len() < 3 && is_digits(text, 10));
    groups.split(':').map(group).collect()
}

fn integer(text: &str) -> Option<Scalar> {
    let (negative, body) = split_sign(text);
    let (head, groups) =
        body.split_once(':').map_or((body, None), |(head, rest)| (head, Some(rest)));
    let (radix, digits) = match head.as_bytes() {
        [b'1'..=b'9', ..] => (10, head),
        _ if groups.is_some() => return None,
        [b'0', b'b', ..] => (2, &head[2..]),
        [b'0', b'x', ..] => (16, &head[2..]),
        [b'0', ..] => (8, head),
        _ => return None,
    };
    if !is_digits(digits, radix) || text.len() > MOST_DIGITS {
        return None;
    }
    if let (Ok(number), None) = (i64::from_str_radix(digits, radix), groups) {
        return Some(Scalar::Int(if negative { -number } else { number }));
    }
    let head = BigInt::parse_bytes(digits.replace('_', "").as_bytes(), radix)?;
    let size = groups.map_or(Some(Vec::new()), sixties)?.iter().fold(head, |sum, n| sum * 60 + n);
    let number: BigInt = if negative { -size } else { size };
    Some(
        i64::try_from(&number)
            .map_or_else(|_| Scalar::Big(format_compact!("{number}")), Scalar::Int),
    )
}

fn float(text: &str) -> Option<f64> {
    let (negative, body) = split_sign(text);
    let signed = body.len() < text.len();
    let (whole, rest) = body.split_once('.')?;
    let (fraction, power) = rest.split_once(['e', 'E']).map_or((rest, None), |(f, p)| (f, Some(p)));
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let parse = |text: &str| text.replace('_', "").parse::<f64>().ok();
    let size = match (body, whole.split_once(':')) {
        (".inf" | ".Inf" | ".INF", _) => f64::INFINITY,
        (".nan" | ".NaN" | ".NAN", _) if !signed => f64::NAN,
        _ if !is_digits(fraction, 10) => return None,
        _ if !starts_with_digit(whole)
            && (signed || !whole.is_empty() || !starts_with_digit(fraction)) =>
        {
            return None;
        }
        (_, Some((head, groups))) if power.is_none() && is_digits(head, 10) => {
            let mut groups = sixties(groups)?;
            let mut sum = parse(&format!("{}.{fraction}", groups.pop()?))?;
            let mut base = 1.0;
            for group in groups.into_iter().rev().map(f64::from).chain(parse(head)) {
                base *= 60.0;
                sum += group * base;
            }
            sum
        }
        _ if power.is_some_and(|power| !power.starts_with(['+', '-']) || power.contains('_')) => {
            return None;
        }
        _ if is_digits(whole, 10) => parse(body)?,
        _ => return None,
    };
    Some(if negative { -size } else { size })
}

/// Reads a number of `least` to `most` digits, after `mark`.
fn number(rest: &mut &str, mark: &str, least: usize, most: usize) -> Option<u32> {
    let text = rest.strip_prefix(mark)?;
    let length = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
    *rest = &text[length..];
    text[..length].parse().ok().filter(|_| length >= least)
}

/// `None` if the text does not have the shape of a date; an error if that date does not exist.
fn timestamp(text: &str) -> Option<Result<Scalar, String>> {
    let rest = &mut &*text;
    let (year, month, day) =
        (number(rest, "", 4, 4)?, number(rest, "-", 1, 2)?, number(rest, "-", 1, 2)?);
    let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let mut exists = year > 0 && (1..=12).contains(&month) && (1..=days).contains(&day);
    let mut iso = format_compact!("{year:04}-{month:02}-{day:02}");
    if !rest.is_empty() {
        *rest = rest
            .strip_prefix(['T', 't'])
            .or(rest.strip_prefix([' ', '\t']).map(str::trim_start))?;
        let (hour, minute, second) =
            (number(rest, "", 1, 2)?, number(rest, ":", 2, 2)?, number(rest, ":", 2, 2)?);
        exists &= hour < 24 && minute < 60 && second < 60;
        iso += &format!("T{hour:02}:{minute:02}:{second:02}");
        if let Some(fraction) = rest.strip_prefix('.') {
            *rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
            let micros = format!("{:0<6.6}", &fraction[..fraction.len() - rest.len()]);
            if micros != "000000" {
                iso += &format!(".{micros}");
            }
        }
        iso += &zone(rest.trim_start())?;
    } else if text.len() != 10 {
        return None;
    }
    Some(
        exists
            .then_some(Scalar::Date(iso))
            .ok_or(format!("`{text}` is read as a date, but there is no such date; quote it")),
    )
}

fn zone(mut text: &str) -> Option<String> {
    let sign = match text.chars().next() {
        None => return Some(String::new()),
        Some('Z') => return (text == "Z").then(|| "+00:00".to_owned()),
        Some('-') => "-",
        Some(_) => "+",
    };
    let hours = number(&mut text, sign, 1, 2)?;
    let minutes = if text.is_empty() { 0 } else { number(&mut text, ":", 2, 2)? };
    let sign = if hours + minutes == 0 { "+" } else { sign };
    text.is_empty().then(|| format!("{sign}{hours:02}:{minutes:02}"))
}

#[cfg(test)]
mod tests;
