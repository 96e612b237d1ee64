//! Records Kubernetes events, off the reconcile's path. Repeats are counted, and floods are dropped.

use std::{collections::HashMap, time::Duration};

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
use serde_json::{Value, json};
use tokio::{sync::mpsc, time::Instant};
use usher_crds::{builtin::EVENT, shorten};
use usher_webhooks::view::Key;

use super::{
    Notice,
    api::{Api, Error, Served},
    controller::Subject,
};

/// Reconciles wait once this many events are unsent.
pub const BACKLOG: usize = 4096;
/// For each object and reason: this many events at once, and then one in each period.
const BURST: u32 = 25;
const PERIOD: Duration = Duration::from_mins(5);
const MESSAGE_LIMIT: usize = 1024;

pub struct Occurrence {
    pub subject: Subject,
    pub notice: Notice,
    pub source: &'static str,
}

/// Writes events until every sender is gone.
pub async fn run(api: Api, mut notices: mpsc::Receiver<Occurrence>) {
    let mut history = History::default();
    while let Some(Occurrence { subject, notice, source }) = notices.recv().await {
        let Some(series) = history.admit(&subject.basis.uid, &notice, Instant::now()) else { continue };
        if let Err(error) = write(&api.writing_as(source), &subject, &notice, series).await {
            // A namespace that is being deleted takes no more events, and needs none.
            let is_moot = matches!(error.code(), Some(404)) || error.to_string().contains("being terminated");
            if !is_moot {
                tracing::warn!(kind = subject.kind.name, object = %subject.key, %error, "cannot record an event");
            }
        }
    }
}

/// The latest event of one object and reason.
struct Series {
    message: String,
    /// Its name, once it is stored.
    name: Option<String>,
    count: u32,
    /// When the whole burst will be allowed again.
    rested_at: Instant,
}

#[derive(Default)]
struct History {
    series: HashMap<(String, String), Series>,
    swept_at: Option<Instant>,
}

impl History {
    fn admit(&mut self, uid: &str, notice: &Notice, now: Instant) -> Option<&mut Series> {
        if self.swept_at.is_none_or(|swept_at| now > swept_at + PERIOD) {
            self.series.retain(|_, series| series.rested_at > now);
            self.swept_at = Some(now);
        }
        let fresh = || Series { message: String::new(), name: None, count: 0, rested_at: now };
        let series = self.series.entry((uid.to_owned(), notice.reason.clone())).or_insert_with(fresh);
        let rested_at = series.rested_at.max(now) + PERIOD;
        if rested_at > now + PERIOD * BURST {
            return None;
        }
        if series.message != notice.message {
            *series = Series { message: notice.message.clone(), ..fresh() };
        }
        series.count += 1;
        series.rested_at = rested_at;
        Some(series)
    }
}

async fn write(api: &Api, subject: &Subject, notice: &Notice, series: &mut Series) -> Result<(), Error> {
    let events = Served::preferred(&EVENT);
    let namespace = usher_crds::or(&subject.key.namespace, "default");
    let now = Timestamp::now();
    if let Some(name) = &series.name {
        let patch = json!({"count": series.count, "lastTimestamp": Time(now)});
        match api.merge(events, &Key::new(namespace, name), &patch).await {
            // It has expired, so it is made anew.
            Err(error) if error.code() == Some(404) => {}
            other => return other.map(drop),
        }
    }
    let stored = api.create(events, namespace, &event(subject, notice, api.manager, series.count, now)).await?;
    series.name = Some(stored.meta.name);
    Ok(())
}

fn event(subject: &Subject, notice: &Notice, source: &str, count: u32, now: Timestamp) -> Value {
    /// Leaves room for the time in a name of 253 characters.
    const PREFIX_LIMIT: usize = 230;
    let name = &subject.key.name;
    let prefix = name[..name.floor_char_boundary(PREFIX_LIMIT)].trim_end_matches(['-', '.']);
    json!({
        "apiVersion": EVENT.api_version(),
        "kind": EVENT.name,
        "metadata": {"name": format!("{prefix}.{:x}", now.as_nanosecond())},
        "involvedObject": {
            "apiVersion": subject.kind.api_version(),
            "kind": subject.kind.name,
            "namespace": subject.key.namespace,
            "name": name,
            "uid": subject.basis.uid,
        },
        "type": if notice.warning { "Warning" } else { "Normal" },
        "reason": notice.reason,
        "message": shorten(&notice.message, MESSAGE_LIMIT),
        "source": {"component": source},
        "reportingComponent": source,
        "firstTimestamp": Time(now),
        "lastTimestamp": Time(now),
        "count": count,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_counted_and_a_new_message_starts_over() {
        let (mut history, now) = (History::default(), Instant::now());
        let mut count = |message| history.admit("uid", &Notice::normal("Reason", message), now).unwrap().count;
        assert_eq!([count("a"), count("a"), count("b")], [1, 2, 1]);
    }

    #[test]
    fn a_flood_is_cut_off_and_silences_nothing_else() {
        let (mut history, now) = (History::default(), Instant::now());
        let flood = Notice::warning("Flood", "again");
        assert_eq!((0..100).filter(|_| history.admit("uid", &flood, now).is_some()).count(), 25);
        assert!(history.admit("uid", &Notice::normal("Other", ""), now).is_some());
        assert!(history.admit("another", &flood, now).is_some());
        assert!(history.admit("uid", &flood, now + PERIOD).is_some());
    }
}
