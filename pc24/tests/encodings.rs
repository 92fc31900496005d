//! The bit layouts in Intel's manual: registers, the control and status words, and EFLAGS.

use pc24::fpu::Eflags;
use pc24::{Class, ControlWord, F80, Precision, StatusWord};

use crate::common::{Setting, TOP_BIT, settings};

#[test]
fn each_pattern_has_its_class() {
    use Class::*;
    for (exponent, significand, class) in [
        (0, 0, Zero),
        (0, 1, Denormal),
        (0, TOP_BIT - 1, Denormal),
        (0, TOP_BIT, PseudoDenormal),
        (1, TOP_BIT, Normal),
        (0x7ffe, u64::MAX, Normal),
        (1, 0, Unsupported),
        (0x7ffe, TOP_BIT - 1, Unsupported),
        (0x7fff, 0, Unsupported),
        (0x7fff, TOP_BIT - 1, Unsupported),
        (0x7fff, TOP_BIT, Infinity),
        (0x7fff, TOP_BIT + 1, SignalingNan),
        (0x7fff, (3 << 62) - 1, SignalingNan),
        (0x7fff, 3 << 62, QuietNan),
    ] {
        for negative in [false, true] {
            let x = F80::from_parts(negative, exponent, significand);
            let high = u128::from(negative) << 15 | u128::from(exponent);
            assert_eq!(x.to_bits(), high << 64 | u128::from(significand));
            assert_eq!((x.is_negative(), x.biased_exponent()), (negative, exponent));
            assert_eq!((x.significand(), x.class()), (significand, class));
            assert_eq!(
                [x.is_zero(), x.is_normal(), x.is_infinite()],
                [Zero, Normal, Infinity].map(|one| one == class),
                "{x:?}"
            );
            assert_eq!(x.is_nan(), matches!(class, QuietNan | SignalingNan));
            assert_eq!(x.is_finite(), matches!(class, Zero | Denormal | PseudoDenormal | Normal));
            assert_eq!((-x).to_bits(), x.to_bits() ^ 1 << 79);
            assert_eq!(x.abs().to_bits(), x.to_bits() & !(1 << 79));
        }
    }
}

#[test]
fn control_word_fields() {
    for (index, Setting { control, bits, rounding }) in settings().enumerate() {
        let precision = Precision::ALL[index % 4];
        assert_eq!((control.precision(), control.rounding()), (precision, rounding));
        assert_eq!(i64::from(precision.bits()), bits);
        for start in [0x007f, 0x0f7f].map(ControlWord::from_bits) {
            assert_eq!(start.with_precision(precision).with_rounding(rounding), control);
        }
        assert!(control.masks_all_exceptions());
    }
    for mask in 0..6 {
        let unmasked = ControlWord::from_bits(0x027f & !(1 << mask));
        assert!(!unmasked.masks_all_exceptions());
        assert_eq!(unmasked.with_exceptions_masked(), ControlWord::PC53);
    }
    assert_eq!(format!("{} {:?}", ControlWord::default(), ControlWord::PC64), "0x007f 0x037f");
}

#[test]
fn the_top_is_bits_11_to_13_of_the_status_word() {
    for top in 0..16 {
        let word = StatusWord::from_bits_retain(0xffff).with_top(top);
        assert_eq!((word.bits(), word.top()), (0xc7ff | u16::from(top % 8) << 11, top % 8));
    }
}

#[test]
fn eflags_positions() {
    let none = Eflags::default();
    for (bit, eflags) in [
        (0x001, Eflags { carry: true, ..none }),
        (0x004, Eflags { parity: true, ..none }),
        (0x010, Eflags { adjust: true, ..none }),
        (0x040, Eflags { zero: true, ..none }),
        (0x080, Eflags { sign: true, ..none }),
        (0x800, Eflags { overflow: true, ..none }),
    ] {
        assert_eq!((Eflags::from_bits(bit | !0x8d5), eflags.to_bits()), (eflags, bit | 2));
    }
}
