//! A request's body, passed on as it arrives and kept for a second attempt.

use std::{
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use parking_lot::Mutex;

const BODY_LIMIT: usize = 4 << 20;
/// For all requests together. Past it a request loses its second attempt, rather than the process its life.
const MEMORY_LIMIT: usize = 128 << 20;
/// A body this small is kept in any case, so that one route's uploads cannot take failover from all others.
const ALWAYS_KEPT: usize = 64 << 10;
static MEMORY_USED: AtomicUsize = AtomicUsize::new(0);

/// What is kept goes once this and the attempts' bodies have gone.
pub struct Replay(Option<Arc<Mutex<Tape>>>);

/// The body of one attempt.
pub struct Playback {
    tape: Option<Arc<Mutex<Tape>>>,
    attempt: u8,
    sent: usize,
}

struct Tape {
    source: Incoming,
    /// Known from the start, or once the source has ended.
    length: Option<u64>,
    /// A copy, since each chunk would hold on to a whole read buffer.
    kept: Vec<u8>,
    read: usize,
    /// Whether `kept` is all that was read, and is to stay so.
    is_recording: bool,
    attempt: u8,
}

impl Replay {
    pub fn new(source: Incoming) -> Self {
        let length = source.size_hint().exact();
        let is_recording = length.is_none_or(|length| length <= BODY_LIMIT as u64);
        let has_body = !source.is_end_stream();
        let tape = || Tape { source, length, kept: Vec::new(), read: 0, is_recording, attempt: 0 };
        Self(has_body.then(|| Arc::new(Mutex::new(tape()))))
    }

    pub fn is_repeatable(&self) -> bool {
        self.0.as_ref().is_none_or(|tape| tape.lock().is_recording)
    }

    /// The body from its start, which takes it from any earlier attempt. There is always a first.
    pub fn play(&self) -> Option<Playback> {
        let mut attempt = 0;
        if let Some(tape) = &self.0 {
            let mut tape = tape.lock();
            if tape.attempt > 0 && !tape.is_recording {
                return None;
            }
            tape.attempt += 1;
            attempt = tape.attempt;
        }
        Some(Playback { tape: self.0.clone(), attempt, sent: 0 })
    }
}

impl Drop for Replay {
    fn drop(&mut self) {
        // No attempt follows the one under way.
        if let Some(tape) = &self.0 {
            tape.lock().is_recording = false;
        }
    }
}

impl Tape {
    fn record(&mut self, chunk: &[u8]) {
        self.read += chunk.len();
        let has_room = self.read <= ALWAYS_KEPT || MEMORY_USED.load(Relaxed) + chunk.len() <= MEMORY_LIMIT;
        self.is_recording &= self.read <= BODY_LIMIT && has_room;
        if self.is_recording {
            MEMORY_USED.fetch_add(chunk.len(), Relaxed);
            self.kept.extend_from_slice(chunk);
        } else {
            self.erase();
        }
    }

    fn erase(&mut self) {
        self.is_recording = false;
        MEMORY_USED.fetch_sub(std::mem::take(&mut self.kept).len(), Relaxed);
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.erase();
    }
}

impl Body for Playback {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Self { tape, attempt, sent } = self.get_mut();
        let Some(mut tape) = tape.as_ref().map(|tape| tape.lock()) else { return Poll::Ready(None) };
        if *attempt != tape.attempt {
            // An error would also cut the answer to this attempt, which may yet be the only one.
            return Poll::Pending;
        }
        let chunk = match tape.kept.get(*sent..).filter(|rest| !rest.is_empty()) {
            Some(rest) => Bytes::copy_from_slice(rest),
            None if tape.length == Some(*sent as u64) => return Poll::Ready(None),
            None => match ready!(Pin::new(&mut tape.source).poll_frame(cx)).map(|frame| frame.map(Frame::into_data)) {
                Some(Ok(Ok(chunk))) => {
                    tape.record(&chunk);
                    chunk
                }
                Some(Err(error)) => {
                    tape.erase();
                    return Poll::Ready(Some(Err(error)));
                }
                // Trailers come last, and are not passed on.
                Some(Ok(Err(_))) | None => {
                    tape.length = Some(tape.read as u64);
                    return Poll::Ready(None);
                }
            },
        };
        *sent += chunk.len();
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.size_hint().exact() == Some(0)
    }

    fn size_hint(&self) -> SizeHint {
        let length = self.tape.as_ref().map_or(Some(0), |tape| tape.lock().length);
        length.map_or_else(SizeHint::new, |length| SizeHint::with_exact(length.saturating_sub(self.sent as u64)))
    }
}
