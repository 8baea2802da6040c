//! A run's files in the server's object store, each named by its hash.

use super::packed::FilesByHash;
use super::server::{Server, fault};
use crate::cache::Cache;
use crate::error::{Context, Error, Result};
use crate::files::{Content, Digest};
use async_nats::jetstream::object_store::{Config, ObjectStore};
use futures_util::{StreamExt, TryStreamExt, stream};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const AT_ONCE: usize = 16;
const STALL: Duration = Duration::from_secs(10);

pub struct Objects(ObjectStore);

/// Why a file could not be fetched.
#[derive(Clone)]
pub enum FetchError {
    /// The server is unreachable, or has lost the file. The coordinator will send the file again.
    Transient(Error),
    /// This machine cannot store the file.
    Local(Error),
    /// Every worker would fail in the same way, as with a damaged file.
    Permanent(Error),
}

impl Objects {
    fn bucket(run: &str) -> String {
        format!("grade-{run}")
    }

    pub async fn create(server: &Server, run: &str) -> Result<Objects> {
        let config = Config { bucket: Self::bucket(run), ..Config::default() };
        server.streams.create_object_store(config).await.map(Objects).map_err(fault("make an object store"))
    }

    pub async fn open(server: &Server, run: &str) -> Result<Objects> {
        let store = server.streams.get_object_store(Self::bucket(run)).await;
        store.map(Objects).map_err(fault("open the object store"))
    }

    pub async fn put(&self, digest: Digest, content: &Content) -> Result<()> {
        let name = digest.to_string();
        let sent = match content {
            Content::Bytes(bytes) => self.0.put(&*name, &mut &bytes[..]).await,
            Content::File(path) => {
                let mut file =
                    tokio::fs::File::open(path).await.or_judge(format!("read {}", path.display()))?;
                self.0.put(&*name, &mut file).await
            }
        };
        sent.map(drop).map_err(fault("send a file to the NATS server"))
    }

    /// Sends the files that the server does not have yet.
    pub async fn put_all(&self, files: &FilesByHash) -> Result<()> {
        let put = async |(digest, content): (&Digest, &Content)| match self.0.info(digest.to_string()).await {
            Ok(info) if !info.deleted => Ok(()),
            _ => self.put(*digest, content).await,
        };
        stream::iter(&files.0).map(put).buffer_unordered(AT_ONCE).try_collect().await
    }

    /// The cache's copy of a file, which is downloaded first if the cache lacks it.
    pub async fn fetch(&self, digest: Digest, cache: &Arc<Cache>) -> Result<Content, FetchError> {
        let shared = cache.clone();
        if let Ok(Some(path)) = tokio::task::spawn_blocking(move || shared.file(digest)).await {
            return Ok(Content::File(path));
        }
        let (file, draft) = cache.draft_file().map_err(FetchError::Local)?.into_parts();
        self.download(digest, file.into()).await?;
        let cache = cache.clone();
        let kept = tokio::task::spawn_blocking(move || cache.keep_file(draft)).await;
        match kept.map_err(Error::internal).flatten().map_err(FetchError::Local)? {
            (found, path) if found == digest => Ok(Content::File(path)),
            _ => Err(FetchError::Permanent(damaged(digest))),
        }
    }

    pub async fn fetch_all(
        &self,
        digests: HashSet<Digest>,
        cache: &Arc<Cache>,
    ) -> Result<FilesByHash, FetchError> {
        let fetch = |digest| async move { Ok((digest, self.fetch(digest, cache).await?)) };
        stream::iter(digests).map(fetch).buffer_unordered(AT_ONCE).try_collect().await.map(FilesByHash)
    }

    async fn download(&self, digest: Digest, mut file: tokio::fs::File) -> Result<(), FetchError> {
        let passing = |cause: &dyn std::fmt::Display| FetchError::Transient(fault("fetch a file")(cause));
        let local = |cause| FetchError::Local(fault("write to the cache")(cause));
        let mut object = self.0.get(digest.to_string()).await.map_err(|cause| passing(&cause))?;
        let (mut left, mut buffer) = (object.info.size, vec![0; object.info.size.min(128 << 10)]);
        while left > 0 {
            let count = match tokio::time::timeout(STALL, object.read(&mut buffer)).await {
                Ok(Ok(0)) => break,
                Ok(Ok(count)) => count,
                Ok(Err(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                    return Err(FetchError::Permanent(damaged(digest)));
                }
                Ok(Err(cause)) => return Err(passing(&cause)),
                Err(cause) => return Err(passing(&cause)),
            };
            file.write_all(&buffer[..count]).await.map_err(local)?;
            left = left.saturating_sub(count);
        }
        file.flush().await.map_err(local)
    }
}

fn damaged(digest: Digest) -> Error {
    Error::judge(format!("the file {digest} from the NATS server does not match its hash"))
        .help("it was damaged or changed on the way; run the command again")
}
