//! Passwords, and the secrets that stand for a person. Only hashes are stored.

use super::{Data, now};
use crate::error::Result;
use rusqlite::params;
use sha2::{Digest, Sha256};

/// A person's oldest credentials of one kind end when they have more.
const MAX_OF_A_KIND: i64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum CredentialKind {
    /// Lets its holder choose a password, once.
    Code,
    /// Signs the server's starter in, once.
    Link,
    Session,
    Token,
    /// Shows that a browser has signed in to this account before. It opens nothing.
    Browser,
}

impl CredentialKind {
    fn name(self) -> &'static str {
        match self {
            CredentialKind::Code => "code",
            CredentialKind::Link => "link",
            CredentialKind::Session => "session",
            CredentialKind::Token => "token",
            CredentialKind::Browser => "browser",
        }
    }

    pub fn days(self) -> i64 {
        match self {
            CredentialKind::Link => 1,
            CredentialKind::Session => 7,
            CredentialKind::Code => 30,
            CredentialKind::Token | CredentialKind::Browser => 180,
        }
    }
}

/// A secret is random and long, so a quick hash protects it.
fn hash(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

impl Data<'_> {
    pub fn account_ids(&self) -> Result<Vec<String>> {
        self.column("SELECT id FROM accounts", [])
    }

    pub fn password_hash(&self, account: &str) -> Result<Option<String>> {
        self.value("SELECT password FROM accounts WHERE id = ?", [account])
    }

    /// Also ends every session, token and code of the account.
    pub fn set_password_hash(&self, account: &str, hash: Option<&str>) -> Result<()> {
        self.execute("UPDATE accounts SET password = ? WHERE id = ?", params![hash, account])?;
        self.execute("DELETE FROM credentials WHERE account = ?", [account]).map(drop)
    }

    pub fn add_credential(&self, account: &str, kind: CredentialKind, secret: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO accounts (id) VALUES (?)", [account])?;
        let expires = now() + kind.days() * 86_400;
        self.execute(
            "INSERT INTO credentials VALUES (?, ?, ?, ?)",
            params![hash(secret), account, kind.name(), expires],
        )?;
        let oldest = "DELETE FROM credentials WHERE rowid IN
            (SELECT rowid FROM credentials WHERE account = ? AND kind = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        self.execute(oldest, params![account, kind.name(), MAX_OF_A_KIND]).map(drop)
    }

    /// The account that the secret stands for, unless it has expired.
    pub fn holder(&self, kind: CredentialKind, secret: &str) -> Result<Option<String>> {
        let sql = "SELECT account FROM credentials WHERE hash = ? AND kind = ? AND expires > ?";
        self.value(sql, params![hash(secret), kind.name(), now()])
    }

    pub fn end_credential(&self, secret: &str) -> Result<()> {
        self.execute("DELETE FROM credentials WHERE hash = ?", [hash(secret)]).map(drop)
    }
}
