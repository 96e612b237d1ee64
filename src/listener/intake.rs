//! One request: reading it within the limits, and holding its share of them until the answer has left.

use std::sync::Arc;

use axum::response::IntoResponse;
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::{
    Request, Response, StatusCode,
    body::{Body, Incoming},
    header::{CONNECTION, HeaderValue, RETRY_AFTER},
};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use tower_service::Service;

use super::{Limits, Server, Unserved, connections::Exchange, limits::SMALL_BODY};

pub struct Intake {
    pub server: Server,
    in_flight: Arc<Semaphore>,
    /// A permit is a byte.
    all_bodies: Arc<Semaphore>,
    /// Decoding takes many times a body's size, and a thread. One at a time bounds the first and leaves one of the second.
    large_turn: Semaphore,
}

/// An answer's bytes, and what is given back once they are sent.
struct Outgoing {
    bytes: Bytes,
    _shares: Vec<OwnedSemaphorePermit>,
    _exchange: Exchange,
}

impl AsRef<[u8]> for Outgoing {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Intake {
    /// Few reviews have more, and a review that waits for its turn also waits for the live checks of those before it.
    const LARGE_BODY: usize = 256 << 10;

    pub fn new(server: Server) -> Self {
        let Limits { in_flight, all_bodies, .. } = server.limits;
        let [in_flight, all_bodies] = [in_flight, all_bodies].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { server, in_flight, all_bodies, large_turn: Semaphore::new(1) }
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>, exchange: Exchange) -> Response<Full<Bytes>> {
        let ((head, mut incoming), limits, mut shares) = (request.into_parts(), &self.server.limits, Vec::new());
        let received = timeout(limits.patience, self.receive(&mut incoming, &mut shares)).await;
        let (response, goes_on) = match received.unwrap_or(Err(Unserved::SlowClient)) {
            Ok(Some(body)) => {
                let _turn = if body.len() > Self::LARGE_BODY { self.large_turn.acquire().await.ok() } else { None };
                let Ok(response) = self.server.routes.clone().call(Request::from_parts(head, Full::new(body))).await;
                (response, !self.server.leaving.is_cancelled())
            }
            Ok(None) => ((StatusCode::BAD_REQUEST, "the body is cut short or badly framed\n").into_response(), false),
            Err(reason) => {
                (self.server.on_unserved)(reason);
                shares.clear();
                // Closing on unread bytes resets the connection, and the client might never see why.
                timeout(limits.sweep(), async { while let Some(Ok(_)) = incoming.frame().await {} }).await.ok();
                (refusal(reason, limits), false)
            }
        };
        let (mut head, body) = response.into_parts();
        if !goes_on {
            head.headers.insert(CONNECTION, HeaderValue::from_static("close"));
        }
        let bytes = body.collect().await.unwrap_or_default().to_bytes();
        Response::from_parts(
            head,
            Full::new(Bytes::from_owner(Outgoing { bytes, _shares: shares, _exchange: exchange })),
        )
    }

    /// `None` if the client broke off. Bytes count as they arrive, so that merely announcing them takes nothing.
    async fn receive(
        &self,
        incoming: &mut Incoming,
        shares: &mut Vec<OwnedSemaphorePermit>,
    ) -> Result<Option<Bytes>, Unserved> {
        let limit = self.server.limits.body;
        let announced = usize::try_from(incoming.size_hint().lower()).ok().filter(|length| *length <= limit);
        let mut body = Vec::with_capacity(announced.ok_or(Unserved::BodySize)?.min(SMALL_BODY));
        while let Some(frame) = incoming.frame().await {
            let Ok(frame) = frame else { return Ok(None) };
            let Ok(chunk) = frame.into_data() else { continue };
            let length = body.len() + chunk.len();
            if length > limit {
                return Err(Unserved::BodySize);
            }
            if length > SMALL_BODY {
                let added = u32::try_from(length - body.len().max(SMALL_BODY)).unwrap_or(u32::MAX);
                let share = self.all_bodies.clone().try_acquire_many_owned(added).map_err(|_| Unserved::AllBodies)?;
                match shares.first_mut() {
                    Some(held) => held.merge(share),
                    None => shares.push(share),
                }
            }
            body.extend_from_slice(&chunk);
        }
        shares.push(self.in_flight.clone().try_acquire_owned().map_err(|_| Unserved::InFlight)?);
        Ok(Some(body.into()))
    }
}

fn refusal(reason: Unserved, limits: &Limits) -> axum::response::Response {
    // On this header the API server tries again, for as long as the webhook's timeout allows.
    let busy = |text: String| (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "1")], text).into_response();
    match reason {
        Unserved::BodySize => {
            (StatusCode::PAYLOAD_TOO_LARGE, format!("the body must have at most {} bytes\n", limits.body))
                .into_response()
        }
        Unserved::AllBodies => busy(format!("large bodies take up their {} bytes; try again\n", limits.all_bodies)),
        Unserved::InFlight => busy(format!("{} requests are in flight; try again\n", limits.in_flight)),
        Unserved::SlowClient | Unserved::Connections | Unserved::Handshake => {
            (StatusCode::REQUEST_TIMEOUT, format!("the body must arrive within {:?}\n", limits.patience))
                .into_response()
        }
    }
}
