//! How a person comes to be signed in: codes, passwords, sessions and tokens.

mod throttle;

pub use throttle::Throttle;

use super::store::{CredentialKind, Data};
use crate::error::{Error, Result};
use crate::text::messages::{Message, message};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

pub const SHORTEST_PASSWORD: usize = 10;
/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// Makes a secret and stores its hash. A code has 80 bits, since it is typed, and any other secret has 200.
pub fn issue(data: &Data, account: &str, kind: CredentialKind) -> Result<String> {
    let mut bytes = vec![0; if kind == CredentialKind::Code { 16 } else { 40 }];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    let secret = String::from_iter(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])));
    data.add_credential(account, kind, &secret)?;
    Ok(match kind {
        CredentialKind::Code => [0, 4, 8, 12].map(|at| &secret[at..at + 4]).join("-"),
        _ => secret,
    })
}

/// A code as it is stored, however it was typed.
pub fn plain_code(typed: &str) -> String {
    let signs =
        typed.nfkc().filter(char::is_ascii_alphanumeric).map(|sign| match sign.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        });
    signs.collect()
}

/// Takes the password away, signs the person out everywhere, and gives their new code.
pub fn reset(data: &Data, account: &str, by: &str) -> Result<String> {
    data.set_password_hash(account, None)?;
    data.record(by, None, message!("web-change-reset", person = account))?;
    issue(data, account, CredentialKind::Code)
}

/// What is wrong with a new password, if anything.
pub fn fault_of_password(password: &str, repeated: &str) -> Option<Message> {
    let is_short = password.chars().count() < SHORTEST_PASSWORD;
    let of_length = is_short.then(|| message!("web-password-short", least = SHORTEST_PASSWORD));
    of_length.or((password != repeated).then(|| message!("web-passwords-differ")))
}

/// Keyboards send the same letters in different Unicode forms.
fn bytes_of(password: &str) -> Vec<u8> {
    String::from_iter(password.nfkc()).into_bytes()
}

pub fn hash_password(password: &str) -> Result<String> {
    Ok(Argon2::default().hash_password(&bytes_of(password)).map_err(Error::internal)?.to_string())
}

/// With no hash it takes as long, so that the time does not tell who has an account.
pub fn is_password(password: &str, hash: Option<&str>) -> bool {
    match hash.and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(&bytes_of(password), &hash).is_ok(),
        None => hash_password(password).is_ok_and(|_| false),
    }
}

#[test]
fn a_code_may_be_typed_loosely() {
    assert_eq!(plain_code(" ab1o-Ｌi 9z\n"), "AB10119Z");
}
