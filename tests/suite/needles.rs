//! The generator reaches faults that uniform inputs would not.

#[path = "../../benches/needles/faults.rs"]
mod faults;

use pc24::ControlWord;
use pc24::fpu::Fpu;
use x87diff::cases::{self, Batch, Case, Controls, Generator};
use x87diff::machine::Machine;

#[test]
fn each_needle_of_the_benchmark_is_found() {
    for needle in faults::NEEDLES {
        let sequence = needle.sequence();
        let mut generator = Generator::new(&sequence, Controls::Fixed(ControlWord::PC24), true);
        let mut machine = Machine::new(&sequence);
        let mut differs = |case: Case<'_>| {
            let mut output = [0];
            machine.run(&mut Fpu::default(), case, &mut output);
            let inputs: Vec<_> =
                case.inputs.iter().map(|&bits| f32::from_bits(bits as u32)).collect();
            output != [(needle.port)(&inputs).into()]
        };
        let found = (0..250).any(|index| {
            let mut batch = Batch::default();
            generator.fill(&mut cases::stream(1, index), Batch::USUAL_LEN, &mut batch);
            batch.cases().any(&mut differs)
        });
        assert!(found, "{}", needle.name);
    }
}
