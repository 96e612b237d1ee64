//! How one component of an object fares.

use usher_crds::aim::State;

use crate::kernel::Refusal;

/// What sort of trouble a component is in, where that decides the whole object's status. The first outranks the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Auth,
    Invalid,
    /// Something that the user referred to does not exist.
    Missing,
    /// Trouble outside the object, which may pass.
    Infra,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Health {
    pub state: State,
    pub fault: Option<Fault>,
    pub reason: String,
    pub message: String,
}

macro_rules! constructors {
    ($($name:ident: $state:ident, $fault:expr;)*) => {$(
        pub fn $name(reason: &str, message: impl Into<String>) -> Self {
            Self { fault: $fault, ..Self::new(State::$state, reason, message) }
        }
    )*};
}

impl Health {
    pub fn new(state: State, reason: &str, message: impl Into<String>) -> Self {
        Self { state, fault: None, reason: reason.to_owned(), message: message.into() }
    }

    constructors! {
        ready: Ready, None;
        progressing: Progressing, None;
        pending: Pending, None;
        degraded: Degraded, None;
        not_available: NotAvailable, None;
        failed: Failed, None;
        auth: Failed, Some(Fault::Auth);
        invalid: Failed, Some(Fault::Invalid);
        missing: Degraded, Some(Fault::Missing);
        infra: Degraded, Some(Fault::Infra);
    }

    /// For a write that the API server turned down. `attempt` says what was tried.
    pub fn refused(attempt: &str, refusal: &Refusal) -> Self {
        let message = format!("cannot {attempt}: {}", refusal.message);
        match refusal.code {
            // A quota is answered like a missing permission, but no credentials would help.
            403 if refusal.message.contains("quota") => Self::infra("QuotaExceeded", message),
            401 | 403 => Self::auth("AuthError", message),
            400 | 422 => Self::invalid("InvalidSpec", message),
            _ => Self::infra("InfrastructureError", message),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.state == State::Ready
    }

    /// Whether it is worse off than merely waiting.
    pub fn is_troubled(&self) -> bool {
        matches!(self.state, State::Failed | State::NotAvailable | State::Degraded)
    }
}
