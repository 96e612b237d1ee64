//! Installing one object's controller, and taking it away again.

use std::time::Duration;

use usher_crds::{Meta, Object, codeflare::FINALIZER};
use usher_webhooks::{codeflare::Installation, view::Watch};

use super::{
    children::{self, BINDINGS, Body, GRANTS, Slot},
    manifests::Manifests,
    status::{self, APPLY_FAILED, PROGRESSING},
    table::{Part, Program, Table},
};
use crate::{
    controllers::cause::Cause,
    kernel::{Action, Child, Context, Notice, Plan, Step},
};

pub const LONGEST_RETRY: Duration = Duration::from_mins(5);
const FREE_NAME_LOOK: Duration = Duration::from_secs(30);

/// One object and its surroundings.
pub struct Site<'a> {
    pub table: &'static Table,
    pub object: &'a Object<Installation>,
    /// Empty while the object is being deleted, when garbage collection sees to the namespaced children.
    pub slots: Vec<Slot>,
    pub cx: &'a Context<'a>,
}

pub fn plan(table: &'static Table, object: &Object<Installation>, cx: &Context) -> Plan {
    if object.meta.is_terminating() {
        return Site { table, object, slots: Vec::new(), cx }.uninstall();
    }
    let site = Site { table, object, slots: children::observe(table, &object.meta, cx), cx };
    let (mut plan, obstacle) = match cx.settings().codeflare.objection(&object.meta.namespace) {
        Some(objection) => (site.uninstall(), Some(Cause::new("NamespaceNotAllowed", objection))),
        None => site.install(),
    };
    status::report(&site, obstacle, &mut plan);
    plan
}

impl Site<'_> {
    /// The steps, and what keeps the children from being as they should.
    fn install(&self) -> (Plan, Option<Cause>) {
        let (meta, mut plan) = (&self.object.meta, self.unbind_strangers());
        let program = (self.table.program)(self.object, &self.cx.settings().codeflare);
        let conflict = self.conflict();
        let mut awaited = None;
        if !meta.has_finalizer(FINALIZER) {
            plan.extend(Step::edit_meta(self.table.kind(), meta, |meta| meta.finalizers.push(FINALIZER.to_owned())));
        } else if let (Ok(program), None) = (&program, &conflict) {
            awaited = self.converge(program, &mut plan);
        }
        if (program.is_err() || conflict.is_some()) && self.slots.iter().any(|it| matches!(it.holder, Child::Missing)) {
            // The name stays free, and no watch would show a stranger taking it.
            plan.wake_by(self.cx.now + FREE_NAME_LOOK);
        }
        let obstacle = (program.err().map(|faults| Cause::new("InvalidSpec", faults)))
            .or(conflict.map(|message| Cause::new("Conflict", message)))
            .or_else(|| self.cx.first_refusal(&plan).map(|message| Cause::new(APPLY_FAILED, message)))
            .or(awaited.map(|slot| Cause::new(PROGRESSING, format!("waiting for {slot}"))));
        (plan, obstacle)
    }

    fn conflict(&self) -> Option<String> {
        let kind = self.table.kind().name;
        self.slots.iter().find_map(|slot| match &slot.holder {
            Child::Owned(_) => None,
            Child::Missing => self.rival(slot).map(|rival| format!("{slot} is reserved for {kind} {rival}")),
            Child::Foreign(stranger) => Some(match stranger.meta.controller() {
                Some(owner) => format!("{slot} belongs to {} {}", owner.kind, owner.name),
                None => format!("{slot} exists and does not belong to this {kind}; delete it to go on"),
            }),
        })
    }

    /// Another object with a better claim to a free name: one that runs already, or else an older one.
    fn rival(&self, slot: &Slot) -> Option<String> {
        let meta = &self.object.meta;
        let mut claimants = self.cx.all(self.table.watch);
        claimants.retain(|other| {
            other.meta.namespace == meta.namespace
                && !other.meta.is_terminating()
                && self.table.name(slot.part, &other.meta) == slot.name
        });
        let first = claimants.iter().min_by_key(|it| (!status::is_installed(&it.body.status), it.body.created()))?;
        (first.meta.name != meta.name).then(|| first.meta.name.clone())
    }

    /// A binding names its account and its role, so it would serve a stranger's that took either name.
    fn unbind_strangers(&self) -> Plan {
        let stranger = |part| self.slots.iter().find(|slot| slot.part == part && slot.is_foreign());
        let (account, role) = (stranger(Part::Account), stranger(Part::Role));
        let mut bindings = children::grants(&BINDINGS, self.table, &self.object.meta, self.cx);
        bindings.retain(|it| account.is_some() || role.is_some_and(|role| it.body.0["roleRef"]["name"] == role.name));
        Plan::of(bindings.iter().filter_map(|binding| delete(&BINDINGS, &binding.meta)))
    }

    /// Repairs what exists, all at once. A child is created, and the pod replaced, only when all before it are
    /// right. Returns the first child that the pod has to wait for.
    fn converge(&self, program: &Program, plan: &mut Plan) -> Option<&Slot> {
        let manifests = Manifests { table: self.table, owner: &self.object.meta, program };
        let mut awaited = None;
        for slot in &self.slots {
            if awaited.is_some() && (slot.owned().is_none() || slot.is_deployment()) {
                continue;
            }
            if slot.is_deployment() {
                self.drop_superseded_grants(plan);
            }
            let is_going = slot.owned().is_some_and(|child| child.meta.is_terminating());
            let step = if is_going { None } else { manifests.step(slot) };
            // Another webhook may undo a patch of the Deployment for ever, so its own status has the last word.
            if is_going || (step.is_some() && !slot.is_deployment()) {
                awaited.get_or_insert(slot);
            }
            plan.extend(step.map(|step| self.announced(step, slot, program)));
        }
        awaited
    }

    fn announced(&self, step: Step, slot: &Slot, program: &Program) -> Step {
        let status = &self.object.body.status;
        let was_installed = status::is_installed(status);
        let is_same_wish = status.observed_generation == self.object.meta.generation && status.image == program.image;
        match step.action {
            Action::Delete { .. } => step,
            Action::Create(_) if !was_installed => step,
            _ if step.creates() || (was_installed && is_same_wish) => {
                step.announce(Notice::normal("DriftRepaired", format!("restored {slot}")))
            }
            _ => step.announce(Notice::normal("Updated", format!("updated {slot}"))),
        }
    }

    /// Those that CodeFlare's own operator made, under names without the namespace.
    fn drop_superseded_grants(&self, plan: &mut Plan) {
        for watch in GRANTS {
            let mut grants = children::grants(watch, self.table, &self.object.meta, self.cx);
            let is_kept = |name: &str| self.slots.iter().any(|it| it.watch.source == watch.source && it.name == name);
            grants.retain(|grant| !is_kept(&grant.meta.name));
            plan.extend(grants.iter().filter_map(|grant| delete(watch, &grant.meta)));
            plan.next_stage();
        }
    }

    fn uninstall(&self) -> Plan {
        let meta = &self.object.meta;
        for watch in GRANTS {
            let grants = children::last_grants(watch, self.table, meta, self.cx);
            if !grants.is_empty() {
                let steps = grants.iter().filter_map(|grant| delete(watch, &grant.meta));
                return Plan::of(steps.map(|step| step.warn_if_refused(APPLY_FAILED.to_owned())));
            }
        }
        let namespaced = self.slots.iter().filter(|slot| !slot.part.is_grant());
        let steps = namespaced.filter_map(|slot| delete(slot.watch, &slot.owned()?.meta));
        Plan::of(steps.chain(Step::remove_finalizer(self.table.kind(), meta, FINALIZER)))
    }
}

pub fn delete(watch: &'static Watch<Body>, child: &Meta) -> Option<Step> {
    (!child.is_terminating()).then(|| Step::delete(watch.source.kind, child))
}
