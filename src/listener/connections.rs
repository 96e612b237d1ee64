//! The open connections, and for how long each has been doing what. One sweep spares each request a timer.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Server, Unserved};

#[derive(Clone, Default)]
pub struct Connections(Arc<Mutex<Table>>);

#[derive(Default)]
struct Table {
    next_id: u64,
    open: HashMap<u64, State>,
}

struct State {
    since: Instant,
    has_asked: bool,
    /// More than one if a client asks again before it has read the last answer.
    exchanges: usize,
    end: CancellationToken,
}

/// A place in the table, given up when dropped.
pub struct Connection {
    id: u64,
    all: Connections,
}

/// Lasts from a request's head to the end of its answer.
pub struct Exchange {
    id: u64,
    all: Connections,
}

impl Connections {
    /// The token says when the connection must end.
    ///
    /// At the limit the stalest connection makes room. Refusing the new one would let idlers lock the API server out.
    pub fn open(&self, server: &Server) -> (Connection, CancellationToken) {
        let Table { next_id, open } = &mut *self.0.lock();
        if open.len() >= server.limits.connections {
            let stalest = open.iter().min_by_key(|(_, state)| state.since).map(|(id, _)| *id);
            if let Some(state) = stalest.and_then(|id| open.remove(&id)) {
                (server.on_unserved)(Unserved::Connections);
                state.end.cancel();
            }
        }
        *next_id += 1;
        let end = CancellationToken::new();
        open.insert(*next_id, State { since: Instant::now(), has_asked: false, exchanges: 0, end: end.clone() });
        (Connection { id: *next_id, all: self.clone() }, end)
    }

    pub fn end_overdue(&self, server: &Server, idle_limit: Duration) {
        self.0.lock().open.retain(|_, state| {
            let is_idle = state.has_asked && state.exchanges == 0;
            if state.since.elapsed() < if is_idle { idle_limit } else { server.limits.patience * 2 } {
                return true;
            }
            if !is_idle {
                (server.on_unserved)(Unserved::SlowClient);
            }
            state.end.cancel();
            false
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().open.is_empty()
    }

    fn note(&self, id: u64, change: isize) {
        if let Some(state) = self.0.lock().open.get_mut(&id) {
            (state.since, state.has_asked) = (Instant::now(), true);
            state.exchanges = state.exchanges.saturating_add_signed(change);
        }
    }
}

impl Connection {
    pub fn begin(&self) -> Exchange {
        self.all.note(self.id, 1);
        Exchange { id: self.id, all: self.all.clone() }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.all.0.lock().open.remove(&self.id);
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.all.note(self.id, -1);
    }
}
