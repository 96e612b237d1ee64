//! A connection that fails once no byte has passed for some time.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Instant, Sleep, sleep},
};

/// Looking this often within the limit spares each read and write a timer of its own.
const LOOKS: u32 = 20;

pub struct Watched {
    stream: TcpStream,
    period: Duration,
    next_look: Pin<Box<Sleep>>,
    quiet_looks: u32,
}

impl Watched {
    pub fn new(stream: TcpStream, limit: Duration) -> Self {
        // A chunk must not wait for the next. It fails only on a connection that is already lost.
        stream.set_nodelay(true).ok();
        let period = limit / LOOKS;
        Self { stream, period, next_look: Box::pin(sleep(period)), quiet_looks: 0 }
    }

    fn watch<T>(&mut self, cx: &mut Context, progress: Poll<io::Result<T>>) -> Poll<io::Result<T>> {
        if progress.is_ready() {
            self.quiet_looks = 0;
            return progress;
        }
        while self.next_look.as_mut().poll(cx).is_ready() {
            self.quiet_looks += 1;
            if self.quiet_looks > LOOKS {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            self.next_look.as_mut().reset(Instant::now() + self.period);
        }
        Poll::Pending
    }
}

impl AsyncRead for Watched {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let progress = Pin::new(&mut self.stream).poll_read(cx, buffer);
        self.watch(cx, progress)
    }
}

impl AsyncWrite for Watched {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let progress = Pin::new(&mut self.stream).poll_write(cx, bytes);
        self.watch(cx, progress)
    }

    fn poll_write_vectored(mut self: Pin<&mut Self>, cx: &mut Context, parts: &[IoSlice]) -> Poll<io::Result<usize>> {
        let progress = Pin::new(&mut self.stream).poll_write_vectored(cx, parts);
        self.watch(cx, progress)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
