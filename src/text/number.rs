//! Large numbers and times, in and out.

use std::time::Duration;

/// Reads `1e9`, `2.5e9`, `1_000_000`, `1,000,000`, `10M` or `2B`, exactly.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let malformed = || "expected a whole number such as 1000000, 1,000,000, 1e6 or 1M".to_owned();
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)];
    let suffixed = suffixes.iter().find_map(|&(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)));
    let (mantissa, zeros): (&str, u8) = match (suffixed, text.split_once('e')) {
        (Some(split), _) => split,
        (None, Some((mantissa, exponent))) => (mantissa, exponent.parse().map_err(|_| malformed())?),
        (None, None) => (&text, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // "1,5M" is one and a half million to many people, so a comma must part thousands.
    if whole.split(',').skip(1).any(|group| group.len() != 3) {
        return Err("commas must part groups of three digits; write a fraction with a point".into());
    }
    if zeros == 0 && fraction.len() == 3 {
        return Err("a point before three digits is ambiguous; part thousands with commas, or not at all".into());
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = whole.replace(',', "") + fraction;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) || fraction.len() > zeros.into() {
        return Err(malformed());
    }
    (digits + &"0".repeat(usize::from(zeros) - fraction.len())).parse().map_err(|_| "the number is too large".into())
}

/// Reads `90`, `30s`, `10m`, `1.5h` or `500ms`; a bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [("ms", 1e-3), ("", 1.0), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86400.0)];
    let seconds = units.iter().find(|(name, _)| *name == unit).zip(number.trim().parse::<f64>().ok());
    let duration = seconds.and_then(|((_, unit), number)| Duration::try_from_secs_f64(number * unit).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| "expected a time such as 30s, 10m or 2h".into())
}

pub fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits, in a form that [`parse_count`] reads back.
pub fn rounded(number: f64) -> String {
    if number < 999.5 { format!("{number:.0}") } else { format!("{number:.2e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly() {
        let cases = [
            ("1e9", 1_000_000_000),
            ("2.5E9", 2_500_000_000),
            ("1e+3", 1000),
            ("1_000_000", 1_000_000),
            ("1,000,000", 1_000_000),
            ("10M", 10_000_000),
            ("2b", 2_000_000_000),
            ("0", 0),
            ("18446744073709551615", u64::MAX),
        ];
        for (text, count) in cases {
            assert_eq!(parse_count(text), Ok(count), "{text}");
        }
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in ["", "1.5", "1,5M", "1.000", "-1", "1e-3", "1e30", "1e999", "ten", "e9", "1.23e1", "1e3k"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
