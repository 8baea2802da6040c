//! Why a request is not carried out, in words that its sender may read.

use crate::error::Error;
use crate::text::messages::{Message, message};
use axum::http::StatusCode;

pub type Answer<T = axum::response::Response> = Result<T, Refusal>;

pub struct Refusal {
    pub status: StatusCode,
    pub message: Message,
    /// The server's own fault. Its words may name a secret, so they go only to the log.
    pub fault: Option<Box<Error>>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<Message>) -> Refusal {
        Refusal { status, message: message.into(), fault: None }
    }

    pub fn bad_request(message: impl Into<Message>) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }

    /// Also for what exists and is not the sender's to know of.
    pub fn not_found() -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, message!("web-not-found"))
    }

    pub fn forbidden(message: Message) -> Refusal {
        Refusal::new(StatusCode::FORBIDDEN, message)
    }

    pub fn too_many(message: Message) -> Refusal {
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
    }

    pub fn too_large(message: Message) -> Refusal {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    /// For a teacher or an assistant, who may read any error.
    pub fn for_staff(error: Error) -> Refusal {
        if error.is_disk_full { error.into() } else { Refusal::bad_request(error.to_message()) }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let (status, message) = match error.is_disk_full {
            true => (StatusCode::INSUFFICIENT_STORAGE, message!("web-disk-full")),
            false => (StatusCode::INTERNAL_SERVER_ERROR, message!("web-fault")),
        };
        Refusal { status, message, fault: Some(error.into()) }
    }
}
