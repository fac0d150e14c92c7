//! The types that YAML 1.2, as serde_yaml reads it, gives to unquoted text.

use compact_str::format_compact;

use crate::base::data::Scalar;

/// `None` for a string.
pub fn plain(text: &str) -> Result<Option<Scalar>, String> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Some(Scalar::Null)),
        "true" | "True" | "TRUE" => Ok(Some(Scalar::Bool(true))),
        "false" | "False" | "FALSE" => Ok(Some(Scalar::Bool(false))),
        ".nan" | ".NaN" | ".NAN" => Ok(Some(Scalar::Float(f64::NAN))),
        _ if matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) => number(text),
        _ => Ok(None),
    }
}

fn number(text: &str) -> Result<Option<Scalar>, String> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let body = text.strip_prefix(['+', '-']).unwrap_or(text);
    let has_leading_zero = body.len() > 1 && body.starts_with('0');
    if has_leading_zero && body.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(None);
    }
    if let Some(size) = unsigned(body) {
        if let Some(small) =
            i128::try_from(size).ok().and_then(|size| i64::try_from(size * sign).ok())
        {
            return Ok(Some(Scalar::Int(small)));
        }
        if sign > 0 && u64::try_from(size).is_ok() {
            return Ok(Some(Scalar::Big(format_compact!("{size}"))));
        }
        return Err(format!("`{text}` does not fit into 64 bits; put it in quotes"));
    }
    if matches!(body, ".inf" | ".Inf" | ".INF") {
        return Ok(Some(Scalar::Float(f64::INFINITY * sign as f64)));
    }
    Ok(text.parse().ok().filter(|float: &f64| float.is_finite()).map(Scalar::Float))
}

fn unsigned(body: &str) -> Option<u128> {
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x', ..] => (16, &body[2..]),
        [b'0', b'o', ..] => (8, &body[2..]),
        [b'0', b'b', ..] => (2, &body[2..]),
        _ => (10, body),
    };
    if digits.starts_with('+') {
        return None;
    }
    u128::from_str_radix(digits, radix).ok()
}

#[cfg(test)]
mod tests {
    use super::plain;
    use crate::base::data::Scalar;

    #[test]
    fn each_text_gets_the_type_that_serde_yaml_gives_it() {
        let texts = "0 -0 +1 00 -007 0644 00.5 1. .5 1e3 1e400 0x1F -0x1F 0X1F 0x+1 0o7 0b1 1_0 \
                     22:22 +-1 ++1 .inf -.inf +.inf -inf yes on True 2024-03-01 = 18446744073709551615";
        for text in texts.split_whitespace() {
            let expected = match serde_yaml::from_str(text).unwrap() {
                serde_yaml::Value::String(_) => None,
                serde_yaml::Value::Bool(flag) => Some(Scalar::Bool(flag)),
                serde_yaml::Value::Number(number) if number.is_f64() => {
                    number.as_f64().map(Scalar::Float)
                }
                serde_yaml::Value::Number(number) => Some(
                    number.as_i64().map_or(Scalar::Big(number.to_string().into()), Scalar::Int),
                ),
                other => panic!("{text} is {other:?}"),
            };
            assert_eq!(plain(text), Ok(expected), "{text}");
        }
        assert!(plain("18446744073709551616").is_err());
    }
}
