//! Dates and timestamps in YAML 1.1, such as `2001-12-14 21:59:43.10 -5`.

use std::ops::RangeInclusive;

use crate::base::data::Scalar;

/// `None` if the text does not have the shape of a date; an error if that date does not exist.
pub fn parse(text: &str) -> Result<Option<Scalar>, String> {
    // A date has a dash after its year. This rules out addresses and versions quickly.
    if text.as_bytes().get("2001".len()) != Some(&b'-') {
        return Ok(None);
    }
    let Some(timestamp) = TimestampReader { rest: text }.timestamp() else { return Ok(None) };
    if !timestamp.exists {
        return Err(format!("`{text}` is read as a date, but there is no such date; quote it"));
    }
    Ok(Some(Scalar::Date(timestamp.iso.into())))
}

/// A date, a time or both.
struct IsoText {
    iso: String,
    /// Every field is in its range.
    exists: bool,
}

struct TimestampReader<'a> {
    rest: &'a str,
}

impl TimestampReader<'_> {
    fn timestamp(&mut self) -> Option<IsoText> {
        // A date that stands alone needs all its digits.
        let may_stand_alone = self.rest.len() == "2001-12-14".len();
        let date = self.date()?;
        if self.rest.is_empty() {
            return may_stand_alone.then_some(date);
        }
        self.rest = match self.rest.strip_prefix(['T', 't']) {
            Some(rest) => rest,
            None => self.rest.strip_prefix([' ', '\t'])?.trim_start(),
        };
        let time = self.time()?;
        let iso = format!("{}T{}{}", date.iso, time.iso, self.zone()?);
        Some(IsoText { iso, exists: date.exists && time.exists })
    }

    fn date(&mut self) -> Option<IsoText> {
        let year = self.number("", 4..=4)?;
        let month = self.number("-", 1..=2)?;
        let day = self.number("-", 1..=2)?;
        let exists =
            year > 0 && (1..=12).contains(&month) && (1..=days_in(year, month)).contains(&day);
        Some(IsoText { iso: format!("{year:04}-{month:02}-{day:02}"), exists })
    }

    fn time(&mut self) -> Option<IsoText> {
        let hour = self.number("", 1..=2)?;
        let minute = self.number(":", 2..=2)?;
        let second = self.number(":", 2..=2)?;
        let mut iso = format!("{hour:02}:{minute:02}:{second:02}");
        if let Some(fraction) = self.rest.strip_prefix('.') {
            let length = fraction.bytes().take_while(u8::is_ascii_digit).count();
            self.rest = &fraction[length..];
            let microseconds = format!("{:0<6.6}", &fraction[..length]);
            if microseconds != "000000" {
                iso += &format!(".{microseconds}");
            }
        }
        Some(IsoText { iso, exists: hour < 24 && minute < 60 && second < 60 })
    }

    /// Reads all that is left. The result is empty if there is no zone.
    fn zone(&mut self) -> Option<String> {
        self.rest = self.rest.trim_start();
        let sign = match self.rest {
            "" => return Some(String::new()),
            "Z" => return Some("+00:00".to_owned()),
            rest if rest.starts_with('-') => "-",
            _ => "+",
        };
        let hours = self.number(sign, 1..=2)?;
        let minutes = if self.rest.is_empty() { 0 } else { self.number(":", 2..=2)? };
        let sign = if hours + minutes == 0 { "+" } else { sign };
        self.rest.is_empty().then(|| format!("{sign}{hours:02}:{minutes:02}"))
    }

    /// Reads `mark`, and then a number with so many digits.
    fn number(&mut self, mark: &str, digits: RangeInclusive<usize>) -> Option<u32> {
        let text = self.rest.strip_prefix(mark)?;
        let length = text.bytes().take(*digits.end()).take_while(u8::is_ascii_digit).count();
        if !digits.contains(&length) {
            return None;
        }
        self.rest = &text[length..];
        text[..length].parse().ok()
    }
}

fn days_in(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 if is_leap => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}
