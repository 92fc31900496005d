//! Puts glue, code and helpers together, and resolves their labels.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::operand::{Operand, Symbols};
use super::{Body, Frame, Statement, encode, helpers::helper, read_code, token};
use crate::limits;
use crate::sequence::{Flaw, Names, layout};
use crate::value::excerpt;

pub struct Assembly {
    pub bytes: Vec<u8>,
    /// The sequence's own part of `bytes`.
    pub own: Range<usize>,
    /// Each statement, with where its bytes end.
    statements: Vec<(Statement, usize)>,
}

impl Assembly {
    /// The line that produced the instruction at `span`, and its text if it is all of that line.
    pub fn origin(&self, span: Range<usize>) -> (Option<usize>, Option<String>) {
        let index = self.statements.partition_point(|(_, end)| *end <= span.start);
        let (statement, end) = &self.statements[index];
        match &statement.body {
            // A waiting form is two instructions; the line's text goes with the second.
            Body::Instruction { written, .. } if *end == span.end => {
                (statement.line, Some(written.clone()))
            }
            _ => (statement.line, None),
        }
    }
}

fn internal(code: &str) -> Result<impl Iterator<Item = Statement> + use<>, Flaw> {
    Ok(read_code(code, 1)?.into_iter().map(|statement| Statement { line: None, ..statement }))
}

pub fn assemble(
    names: &Names,
    prologue: &str,
    own: Vec<Statement>,
    epilogue: &str,
) -> Result<Assembly, Flaw> {
    let mut instructions =
        own.iter().filter(|statement| matches!(statement.body, Body::Instruction { .. }));
    if let Some(excess) = instructions.nth(limits::INSTRUCTIONS) {
        let cause = format!(
            "the sequence has more than the limit of {} instructions",
            limits::INSTRUCTIONS
        );
        return Err(Flaw::at(excess.line.unwrap_or(1))(cause));
    }
    let symbols = Symbols {
        variables: names.variables().map(|name| (name.name.to_lowercase(), name)).collect(),
        frame: Frame::of(&own),
        ..Symbols::default()
    };
    let mut statements: Vec<_> = internal(prologue)?.collect();
    let own = with_short_runs(own);
    let own_statements = statements.len()..statements.len() + own.len();
    statements.extend(own);
    statements.extend(internal(epilogue)?);
    append_helpers(&mut statements)?;

    let mut linker = Linker { labels: HashMap::new(), addresses: HashMap::new(), symbols };
    let (mut bytes, mut starts, mut jumps) = (Vec::new(), Vec::new(), Vec::new());
    for statement in &statements {
        starts.push(bytes.len());
        let ip = layout::CODE + bytes.len() as u32;
        if let Some(jump) = jump_of(statement) {
            jumps.push((statement.line, jump, bytes.len()));
        }
        bytes.extend(linker.place(statement, ip).map_err(Flaw::at(statement.line.unwrap_or(1)))?);
    }
    for (line, (mnemonic, target), offset) in jumps {
        let encoded = linker.resolve(mnemonic, target, line.is_none()).and_then(|target| {
            encode::encode(mnemonic, &[Operand::Target(target)], layout::CODE + offset as u32)
                .map_err(|_| format!("the target is too far away for `{mnemonic}`"))
        });
        let encoded = encoded.map_err(Flaw::at(line.unwrap_or(1)))?;
        bytes[offset..][..encoded.len()].copy_from_slice(&encoded);
    }
    starts.push(bytes.len());
    let own = starts[own_statements.start]..starts[own_statements.end];
    Ok(Assembly {
        bytes,
        own,
        statements: statements.into_iter().zip(starts.into_iter().skip(1)).collect(),
    })
}

/// Puts a jump to the next instruction wherever a run would pass [`limits::X87_RUN`].
fn with_short_runs(own: Vec<Statement>) -> Vec<Statement> {
    const JUMP_TO_NEXT: [u8; 2] = [0xeb, 0x00];
    let (mut statements, mut run) = (Vec::new(), 0);
    for statement in own {
        match &statement.body {
            Body::Instruction { mnemonic, .. } if mnemonic.starts_with('f') => run += 1,
            _ if jump_of(&statement).is_some() => run = 0,
            _ => {}
        }
        if run > limits::X87_RUN {
            statements.push(Statement { line: None, body: Body::Bytes(JUMP_TO_NEXT.into()) });
            run = 1;
        }
        statements.push(statement);
    }
    statements
}

/// The mnemonic and the target of a jump or a call that names its target.
fn jump_of(statement: &Statement) -> Option<(&str, &str)> {
    let Body::Instruction { mnemonic, operands, .. } = &statement.body else { return None };
    let [operand] = &operands[..] else { return None };
    let target = operand.split_whitespace().next_back()?;
    let direct = encode::takes_target(mnemonic)
        && !operand.contains('[')
        && token::register(target).is_none();
    direct.then_some((mnemonic, target.trim_start_matches("ds:")))
}

/// A helper's own label, which no label of a user's can be.
fn helper_label(name: &str) -> String {
    format!("helper {name}")
}

fn append_helpers(statements: &mut Vec<Statement>) -> Result<(), Flaw> {
    let mut targets: BTreeSet<_> =
        statements.iter().filter_map(jump_of).map(|(_, target)| target).collect();
    for statement in statements.iter() {
        if let Body::Label(label) = &statement.body {
            targets.remove(label.as_str());
        }
    }
    let called: BTreeSet<_> = targets.into_iter().filter_map(helper).collect();
    for (name, code) in called {
        statements.push(Statement { line: None, body: Body::Label(helper_label(name)) });
        statements.extend(internal(code)?);
    }
    Ok(())
}

struct Linker<'a> {
    labels: HashMap<&'a str, u32>,
    /// From the original program's addresses to ours.
    addresses: HashMap<u32, u32>,
    symbols: Symbols<'a>,
}

impl<'a> Linker<'a> {
    /// Notes what the statement defines, and gives its bytes. A jump goes to itself for now.
    fn place(&mut self, statement: &'a Statement, ip: u32) -> Result<Vec<u8>, String> {
        match &statement.body {
            Body::Label(label) => {
                if self.labels.insert(label, ip).is_some_and(|earlier| earlier != ip) {
                    return Err(format!("the label `{}` is defined twice", excerpt(label)));
                }
            }
            Body::Address(address) => _ = self.addresses.entry(*address).or_insert(ip),
            Body::Equate { name, size, value } => {
                _ = self.symbols.equates.insert(name, (*size, *value))
            }
            Body::StackVariable { name, offset } => _ = self.symbols.stack.insert(name, *offset),
            Body::Bytes(bytes) => return Ok(bytes.clone()),
            Body::Instruction { mnemonic, operands, written } => {
                self.symbols.is_glue = statement.line.is_none();
                let operands = match jump_of(statement) {
                    Some(_) => Ok(vec![Operand::Target(ip)]),
                    None => operands.iter().map(|text| self.symbols.operand(text)).collect(),
                };
                let encoded = operands.and_then(|operands| encode::encode(mnemonic, &operands, ip));
                return encoded.map_err(|cause| format!("`{}`: {cause}", excerpt(written)));
            }
        }
        Ok(Vec::new())
    }

    fn resolve(&self, mnemonic: &str, target: &str, is_glue: bool) -> Result<u32, String> {
        // `loc_401000`, `LAB_00401000`, `0x401000`, `401000h` and objdump's bare `401000`.
        let original = || token::bare_hex(target.rsplit('_').next()?.trim_end_matches('h'));
        let builtin = || self.labels.get(helper_label(helper(target)?.0).as_str());
        let found =
            self.labels.get(target).or_else(builtin).or_else(|| self.addresses.get(&original()?));
        found.copied().or_else(|| original().filter(|_| is_glue)).ok_or_else(|| {
            let target = excerpt(target);
            let advice = match mnemonic {
                "call" => "paste its code after a `ret`, or if it is the float-to-integer helper, write `call __ftol`".into(),
                _ => format!("if a jump there ends the fragment, add the line `{target}:` after the last instruction"),
            };
            format!("`{target}` is not in the sequence; {advice}")
        })
    }
}
