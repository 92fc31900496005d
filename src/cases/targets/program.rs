//! Arbitrary valid sequences, with spills, control-word changes and compare-and-branch.

use std::fmt::Write;

use arbitrary::{Result, Unstructured};

const MOST_STATEMENTS: usize = 32;

const DECLARATIONS: &str = r#"
[inputs]
a32 = { type = "f32" }
b32 = { type = "f32" }
a64 = { type = "f64" }
a80 = { type = "f80" }
b80 = { type = "f80" }
n16 = { type = "i16" }
n32 = { type = "i32" }
n64 = { type = "i64" }

[locals]
control = { type = "u16" }

[outputs]
out32 = { type = "f32" }
out64 = { type = "f64" }
out80 = { type = "f80" }
int16 = { type = "i16" }
int32 = { type = "i32" }
int64 = { type = "i64" }
digits = { type = "f80", grade = "stored" }
result = { type = "i32", at = "ebx" }
"#;

const FLOATS: [&str; 5] = ["a32", "b32", "a64", "out32", "out64"];
const OPERATIONS: [&str; 6] = ["add", "mul", "sub", "subr", "div", "divr"];
const CONDITIONS: [&str; 16] =
    ["b", "ae", "e", "ne", "be", "a", "p", "np", "l", "ge", "le", "g", "s", "ns", "o", "no"];

/// Writes code while it keeps count of the x87 stack, so that few sequences fault.
struct Writer<'a, 'b> {
    bytes: &'a mut Unstructured<'b>,
    code: String,
    depth: u8,
    labels: usize,
}

pub fn text(bytes: &mut Unstructured<'_>) -> Result<String> {
    let statements = bytes.int_in_range(1..=MOST_STATEMENTS)?;
    let mut writer = Writer { bytes, code: String::new(), depth: 0, labels: 0 };
    for _ in 0..statements {
        writer.statement()?;
    }
    let mut declarations = String::from(DECLARATIONS);
    for index in 0..writer.depth {
        writer.line(format!("fstp [left{index}]"), 0);
        let _ = writeln!(declarations, "left{index} = {{ type = \"f80\" }}");
    }
    Ok(format!("code = \"\"\"\n{}\"\"\"\n{declarations}", writer.code))
}

impl Writer<'_, '_> {
    fn line(&mut self, text: impl AsRef<str>, pushed: i8) {
        let _ = writeln!(self.code, "{}", text.as_ref());
        self.depth = self.depth.saturating_add_signed(pushed).min(8);
    }

    fn pick(&mut self, choices: &[&'static str]) -> Result<&'static str> {
        self.bytes.choose(choices).copied()
    }

    fn register(&mut self) -> Result<u8> {
        self.bytes.int_in_range(0..=self.depth.max(1) - 1)
    }

    fn statement(&mut self) -> Result<()> {
        let kind = self.bytes.int_in_range(0..=63)?;
        match (kind, self.depth) {
            (63, _) => self.careless(),
            (_, 0) | (0..=13, ..=6) | (14..=23, 1) => self.load(),
            (14..=23, _) => self.consume_two(),
            (24..=39, _) => self.in_place(),
            (40..=43, _) => self.branch(),
            (44..=47, _) => self.change_control(),
            (48..=53, _) => self.integer(),
            (54, ..=6) => {
                self.pick(&["fsincos", "fptan", "fxtract"]).map(|line| self.line(line, 1))
            }
            _ => self.store(),
        }
    }

    /// What may leave the stack in disorder.
    fn careless(&mut self) -> Result<()> {
        let register = self.bytes.int_in_range(0..=7)?;
        let line = match self.pick(&[
            "fld", "fst", "fxch", "fadd", "ffree", "fincstp", "fdecstp", "fninit", "fnclex",
        ])? {
            bare @ ("fincstp" | "fdecstp" | "fninit" | "fnclex") => bare.into(),
            mnemonic => format!("{mnemonic} st{register}"),
        };
        self.line(line, 0);
        Ok(())
    }

    fn load(&mut self) -> Result<()> {
        let line = match self.bytes.int_in_range(0..=15)? {
            0..=6 => format!("fld [{}]", self.pick(&FLOATS)?),
            7..=10 => format!("fld [{}]", self.pick(&["a80", "b80"])?),
            11 | 12 => format!("fild [{}]", self.pick(&["n16", "n32", "n64", "int32"])?),
            13 if self.depth > 0 => format!("fld st{}", self.register()?),
            _ => self
                .pick(&[
                    "fld1",
                    "fldz",
                    "fldpi",
                    "fldl2e",
                    "fldl2t",
                    "fldlg2",
                    "fldln2",
                    "fbld [digits]",
                ])?
                .into(),
        };
        self.line(line, 1);
        Ok(())
    }

    fn store(&mut self) -> Result<()> {
        let line = match self.bytes.int_in_range(0..=7)? {
            0..=3 => format!("fstp [{}]", self.pick(&["out32", "out32", "out64", "out80"])?),
            4 | 5 => format!(
                "{} [{}]",
                self.pick(&["fistp", "fisttp"])?,
                self.pick(&["int16", "int32", "int64"])?
            ),
            6 => {
                format!("call {}\nxor ebx, eax", self.pick(&["__ftol", "__ftol2", "__ftol2_sse"])?)
            }
            _ => self.pick(&["fbstp [digits]", "fstp st0", "ffreep st0"])?.into(),
        };
        self.line(line, -1);
        Ok(())
    }

    fn consume_two(&mut self) -> Result<()> {
        let target = self.register()?.max(1);
        let line = match self.bytes.int_in_range(0..=7)? {
            0 => self.pick(&["fpatan", "fyl2x", "fyl2xp1", "fstp st1"])?.into(),
            1 => format!("{}\nfstp st1", self.pick(&["fprem", "fprem1", "fscale"])?),
            _ => format!("f{}p st{target}, st0", self.pick(&OPERATIONS)?),
        };
        self.line(line, -1);
        Ok(())
    }

    /// What keeps the stack's depth, and so can be skipped by a branch.
    fn in_place(&mut self) -> Result<()> {
        let (operation, register) = (self.pick(&OPERATIONS)?, self.register()?);
        let line = match self.bytes.int_in_range(0..=11)? {
            0..=2 => format!("f{operation} [{}]", self.pick(&FLOATS)?),
            3 => format!("fi{operation} [{}]", self.pick(&["n16", "n32"])?),
            4 => format!("f{operation} st0, st{register}"),
            5 => format!("f{operation} st{register}, st0"),
            6 | 7 => self
                .pick(&[
                    "fchs",
                    "fabs",
                    "fabs\nfsqrt",
                    "fsqrt",
                    "frndint",
                    "fsin",
                    "fcos",
                    "f2xm1",
                ])?
                .into(),
            8 | 9 => self
                .pick(&["out32", "out64"])
                .map(|spill| format!("fstp [{spill}]\nfld [{spill}]"))?,
            10 => {
                self.pick(&["fst [out32]", "fst [out64]", "fist [int16]", "fist [int32]"])?.into()
            }
            _ => format!("fxch st{register}"),
        };
        self.line(line, 0);
        Ok(())
    }

    fn branch(&mut self) -> Result<()> {
        let register = self.register()?;
        let comparison = match self.bytes.int_in_range(0..=4)? {
            0 => format!("fcom [{}]", self.pick(&FLOATS)?),
            1 => self.pick(&["ftst", "fxam", "ficom [n32]"])?.into(),
            _ => format!("{} st{register}", self.pick(&["fcom", "fucom", "fcomi", "fucomi"])?),
        };
        self.line(&comparison, 0);
        if !comparison.contains("comi") {
            let test = self.pick(&[
                "test ah, 0x01",
                "test ah, 0x41",
                "test ah, 0x44",
                "test ah, 0x05",
                "sahf",
            ])?;
            self.line(format!("fnstsw ax\n{test}"), 0);
        }
        if self.bytes.ratio(1, 4)? {
            let condition = self.pick(&["b", "e", "be", "u", "nb", "ne", "nbe", "nu"])?;
            self.line(format!("fcmov{condition} st0, st{register}"), 0);
            return Ok(());
        }
        self.skip(Self::in_place)
    }

    fn skip(&mut self, body: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.labels += 1;
        let (condition, label) = (self.pick(&CONDITIONS)?, format!("skip{}", self.labels));
        self.line(format!("j{condition} {label}"), 0);
        body(self)?;
        self.line(format!("{label}:"), 0);
        Ok(())
    }

    fn change_control(&mut self) -> Result<()> {
        let setting = self.bytes.int_in_range(0..=15)?;
        self.line(
            format!("fnstcw [control]\nxor [control], {:#x}\nfldcw [control]", setting << 8),
            0,
        );
        Ok(())
    }

    /// Integer work on EBX, which is an output, with its flags folded in.
    fn integer(&mut self) -> Result<()> {
        let (to, from) = *self.bytes.choose(&[
            ("ebx", "ecx"),
            ("ebx", "ecx"),
            ("bx", "cx"),
            ("bl", "ch"),
            ("bh", "cl"),
        ])?;
        let count = self.bytes.int_in_range(0..=33)?;
        let work = match self.bytes.int_in_range(0..=9)? {
            0..=2 => format!(
                "{} {to}, {from}",
                self.pick(&[
                    "add", "adc", "sub", "sbb", "and", "or", "xor", "cmp", "test", "xchg"
                ])?
            ),
            3 => format!("{} {to}", self.pick(&["inc", "dec", "neg", "not"])?),
            4 => format!("{} {to}, {count}", self.pick(&["shl", "shr", "sar", "rol", "ror"])?),
            5 => format!("{} {to}, cl", self.pick(&["shl", "shr", "sar", "rol", "ror"])?),
            6 => format!(
                "mov eax, ebx\n{} {from}\nlea ebx, [eax+edx*2]",
                self.pick(&["mul", "imul"])?
            ),
            7 => format!(
                "mov eax, ebx\n{}\nlea ebx, [eax+edx*4]",
                self.pick(&[
                    "cdq\nidiv ecx",
                    "cwd\nidiv cx",
                    "xor edx, edx\ndiv ecx",
                    "cbw\nidiv cl",
                    "cwde"
                ])?
            ),
            8 => format!("{} ebx, ecx, {count}", self.pick(&["shld", "shrd", "imul"])?),
            _ => match self.pick(&[
                "cmov",
                "set",
                "movsx ebx, cl",
                "movzx ebx, cx",
                "push ecx\npop ebx",
            ])? {
                "cmov" => format!("cmov{} ebx, ecx", self.pick(&CONDITIONS)?),
                "set" => format!("set{} bh", self.pick(&CONDITIONS)?),
                other => other.into(),
            },
        };
        let source = self.pick(&["n32", "a32", "b32", "int32"])?;
        self.line(format!("xor ebx, [n32]\nmov ecx, [{source}]\n{work}\nlahf\nseto al\nmovzx eax, ax\nlea ebx, [ebx+eax*8]"), 0);
        Ok(())
    }
}
