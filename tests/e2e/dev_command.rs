//! `usher dev -- CMD`: what the command is given, and that nothing is left afterwards.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::harness::eventually;

/// Prints the ids of Usher, the command and a process that the command leaves running, then waits for a line.
const REPORT_AND_WAIT: &str = "sleep 600 >/dev/null & echo $USHER_PID $$ $!; read -r _";

struct Session {
    usher_dev: Child,
    temporary: TempDir,
    processes: Vec<String>,
}

impl Session {
    /// Returns when the script has reached [`REPORT_AND_WAIT`].
    fn start(script: &str) -> Self {
        let temporary = TempDir::new().unwrap();
        let mut usher_dev = Command::new(env!("CARGO_BIN_EXE_usher"))
            .args(["dev", "--", "sh", "-euc", script])
            .env("TMPDIR", temporary.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(usher_dev.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "{}", String::from_utf8_lossy(&usher_dev.wait_with_output().unwrap().stderr));

        let mut processes: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        let ids = std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        processes.extend(ids.filter(|id| command_line(id).contains(temporary.path().to_str().unwrap())));
        assert_eq!(processes.len(), 8, "those three, the four programs of the control plane and the watchdog");
        Self { usher_dev, temporary, processes }
    }

    #[track_caller]
    fn wait_until_nothing_is_left(&self) {
        eventually("the session's processes and folder to go", || {
            let running = self.processes.iter().map(|id| command_line(id)).filter(|line| !line.is_empty());
            let files = std::fs::read_dir(self.temporary.path()).unwrap();
            let left: Vec<String> =
                running.chain(files.map(|file| file.unwrap().path().display().to_string())).collect();
            if left.is_empty() { Ok(()) } else { Err(format!("{left:?}")) }
        });
    }
}

/// Empty for a process that has ended.
fn command_line(id: &str) -> String {
    std::fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default().replace('\0', " ")
}

#[test]
fn the_command_reaches_the_cluster_and_its_status_is_returned() {
    let checks = r#"
        set -x
        test "$(kubectl get kaiwoqueueconfig kaiwo -o 'jsonpath={.status.status}')" = READY
        test "$(kubectl get nodes -o name | wc -l)" = 5
        grep -qa serve "/proc/$USHER_PID/cmdline"
        grep -q system:serviceaccount:usher-system:usher "$USHER_AUDIT_LOG"
        if grep -q '"username":"admin"' "$USHER_AUDIT_LOG"; then exit 1; fi
        kubectl --kubeconfig /dev/null --server "$USHER_ADMIN_URL" get --raw /readyz >&2
        # No route is served at the root, but an answer shows that the address and the CA are right.
        kubectl --kubeconfig /dev/null --server "$USHER_WEBHOOK_URL" --certificate-authority "$USHER_CA_FILE" \
            --token unused get --raw / 2>&1 | grep -q NotFound
    "#;
    let mut session = Session::start(&format!("{checks}\n{REPORT_AND_WAIT} || exit 7"));

    // Waiting closes the command's input, which lets it go on.
    assert_eq!(session.usher_dev.wait().unwrap().code(), Some(7));
    session.wait_until_nothing_is_left();
}

#[test]
fn nothing_is_left_after_kill_9() {
    let mut session = Session::start(REPORT_AND_WAIT);
    let _input_kept_open = session.usher_dev.stdin.take();

    session.usher_dev.kill().unwrap();
    session.usher_dev.wait().unwrap();

    session.wait_until_nothing_is_left();
}
