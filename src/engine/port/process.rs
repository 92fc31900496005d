//! One run of a port: feed it, drain it, and leave nothing of it behind.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pc24::ControlWord;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::interrupt;
use crate::value::printable;

const STDERR_KEPT: usize = 1500;

pub struct Exchange {
    pub stdout: Vec<u8>,
    /// Its end only.
    pub stderr: String,
    /// Why the run was not a clean one, as a predicate: "exited with status 1".
    pub trouble: Option<String>,
}

/// A process group that dies with this value.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

pub fn exchange(
    command: &str,
    control: ControlWord,
    input: &[u8],
    most_output: usize,
    patience: Duration,
) -> Exchange {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(command).env("X87_CONTROL_WORD", control.to_string()).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut transfer =
        Transfer { input, stdout: Vec::new(), stderr: Vec::new(), most_output, patience };
    let ran = shell.spawn().and_then(|child| transfer.run(&mut Group(child).0));
    let trouble = ran.unwrap_or_else(|error| Some(format!("could not be run: {error}")));
    Exchange {
        stdout: transfer.stdout,
        stderr: printable(&String::from_utf8_lossy(&transfer.stderr)),
        trouble,
    }
}

struct Transfer<'a> {
    input: &'a [u8],
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    most_output: usize,
    patience: Duration,
}

/// Takes what a pipe has now, and closes it at its end. Gives how much that was.
fn drain(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) -> usize {
    let before = into.len();
    let read = pipe.as_mut().map(|pipe| pipe.take(1 << 20).read_to_end(into));
    if matches!(read, Some(Ok(length)) if length < 1 << 20) {
        *pipe = None;
    }
    into.len() - before
}

impl Transfer<'_> {
    fn run(&mut self, child: &mut Child) -> io::Result<Option<String>> {
        let (mut stdin, mut stdout, mut stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let mut progressed = Instant::now();
        loop {
            let ends = [
                stdin.as_ref().map(AsFd::as_fd),
                stdout.as_ref().map(AsFd::as_fd),
                stderr.as_ref().map(AsFd::as_fd),
            ];
            let mut waiting = Vec::new();
            for (end, event) in ends.iter().zip([PollFlags::OUT, PollFlags::IN, PollFlags::IN]) {
                if let Some(end) = end {
                    rustix::io::ioctl_fionbio(end, true)?;
                    waiting.push(PollFd::new(end, event));
                }
            }
            // With every pipe closed, the exit is moments away.
            let nap = Timespec {
                tv_sec: 0,
                tv_nsec: if waiting.is_empty() { 200_000 } else { 20_000_000 },
            };
            let _ = poll(&mut waiting, Some(&nap));

            // Asked first, so that the pipes are drained once more after the exit.
            let exit = child.try_wait()?;
            let fed = self.feed(&mut stdin);
            let answered = drain(&mut stdout, &mut self.stdout);
            drain(&mut stderr, &mut self.stderr);
            self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
            if fed > 0 || self.stdout[self.stdout.len() - answered..].contains(&b'\n') {
                progressed = Instant::now();
            }
            match exit {
                _ if self.stdout.len() > self.most_output => {
                    return Ok(Some("flooded its standard output".into()));
                }
                Some(status) => {
                    return Ok((!status.success()).then(|| format!("failed ({status})")));
                }
                None if interrupt::requested() => return Ok(Some("was interrupted".into())),
                None if progressed.elapsed() > self.patience => {
                    let seconds = self.patience.as_secs_f64();
                    return Ok(Some(format!(
                        "hung: it timed out after {seconds:.0} s with no answer (see --port-timeout)"
                    )));
                }
                None => {}
            }
        }
    }

    fn feed(&mut self, pipe: &mut Option<impl Write>) -> usize {
        let written = match pipe.as_mut().map(|pipe| pipe.write(self.input)) {
            Some(Ok(written)) => written,
            Some(Err(error)) if error.kind() != ErrorKind::BrokenPipe => 0,
            // A port that stops reading is found out by its missing lines.
            _ => self.input.len(),
        };
        self.input = &self.input[written..];
        if self.input.is_empty() {
            *pipe = None;
        }
        written
    }
}
