//! Which names, values and parts of a text are taken for secrets.

use super::embedded::secret_assignments;
use super::judgement::{Judgement, judge};
use super::keys::SecretKeys;
use super::spellings::Reach;
use super::{SecretCollector, names};
use crate::base::key::Key;
use crate::base::span::Lines;
use crate::syntax::reference::Syntax;

#[test]
fn names_count_by_their_words() {
    for name in ["password", "DB_PASS", "sshKeys", "apikey", "rndc.key", "secret_id", "adminpasswd"]
    {
        assert!(names::is_secret(name), "{name}");
    }
    for name in ["keystone", "security_monkey", "passive", "key_file", "tokenTTL", "secretName"] {
        assert!(!names::is_secret(name), "{name}");
    }
}

#[test]
fn a_path_a_name_or_a_reference_is_no_secret() {
    use Judgement::{Harmless, ReadsSecret, Secret};
    let rows = [
        ("ssl:key", "/etc/ssl/x.key", Harmless),
        ("ssl:key", "${dir}/x.key", Harmless),
        ("ssl:key", "/K7MDENG/bPxRfiCYEXAMPLE", Secret),
        ("key:user", "webshop", Harmless),
        ("key:file:contents", "abc", Secret),
        ("key_file", "line one\nline two", Secret),
        ("passwords:user", "abc", Secret),
        ("key_url", "https://example.org/k", Harmless),
        ("hook_token_url", "https://example.org/k", Secret),
        ("secrets:hook", "https://example.org/T0B1/x7Kq93jd", Secret),
        ("secrets:auth", "https://example.org/identity/v3", Harmless),
        ("volume_keys:bricks", "10.0.0.1:/srv/keys", Harmless),
        ("password", "10.0.0.1", Secret),
        ("password", "${a}${b}", ReadsSecret),
        ("password", "x${a}", Secret),
        ("password", "\\${a}", Secret),
        ("password", "?{vault:${cluster}/db}", Harmless),
        ("password", "{{ pillar.db }}", Harmless),
        ("password", "{{ x | default('abc') }}", Secret),
        ("tls", "-----BEGIN EC PRIVATE KEY-----\nabc", Secret),
    ];
    for (key, text, expected) in rows {
        let context = SecretKeys::default().context(&Key::parse(key));
        assert_eq!(judge(context, text, &Syntax::default()), expected, "{key}: {text}");
    }
}

#[test]
fn secrets_are_found_inside_longer_text() {
    let rows: [(&str, &[&str]); 9] = [
        ("DB_PASSWORD=a b", &["a b"]),
        ("run --token=ab --user=c --password 'x'", &["ab"]),
        (r#"{"user":"u","password":"a\"b","port":1}"#, &[r#"a\"b"#]),
        ("[client]\npassword = é1\nhost = h", &["é1"]),
        ("amqp://u:a@b/c@host/x db://v:p@h,v:q@i", &["a", "p"]),
        ("db://${_param:user}:${_param:x}@host", &["${_param:x}"]),
        ("http://host:80/a@b ssh://git@host:22", &[]),
        ("turn the key: it opens", &[]),
        ("if password == x", &[]),
    ];
    for (text, expected) in rows {
        let found = secret_assignments(text);
        let found: Vec<&str> = found.into_iter().map(|inner| &text[inner.value]).collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_short_secret_or_a_word_reaches_less_far() {
    for (text, reach) in [
        ("nova", Reach::Held),
        ("------", Reach::Held),
        ("Workshop", Reach::Word),
        ("to be changed", Reach::Word),
        ("hunter2", Reach::Anywhere),
        ("918273", Reach::Anywhere),
        ("quinceorchardgate", Reach::Anywhere),
    ] {
        assert_eq!(Reach::of(text), reach, "{text}");
    }
}

#[test]
fn no_text_makes_a_search_fail() {
    let parts = [
        "password", "key", "value", "name", "set", ":", ": ", "=", " ", "\n", "\r\n", "- ", "\"",
        "'", "{", "}", "[", ",", "#", "|", "é", "://", "@", "${", "\\", "\u{feff}", "\u{a0}",
        "abc123",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String = (0..rng.usize(..16)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let secrets = SecretCollector::of_rule_text(&text).finish();
        let lines = Lines::new(&text);
        let mut found = [secrets.in_message(&text), secrets.in_prose(&text)].concat();
        for number in 1..4 {
            let line = lines.span(&text, number);
            found.extend(secrets.in_source(&text, line, line));
        }
        assert!(found.into_iter().all(|range| text.get(range).is_some()), "{text:?}");
    }
}
