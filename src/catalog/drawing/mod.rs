//! Sprite frames and the corners of quads.

use std::f32::consts::FRAC_PI_2 as HALF_PI;

use super::{Builtin, below_or_nan, builtin};
use crate::sequence::Io;

pub const ALL: &[Builtin] = &[
    builtin!("e13", Some("atlas-frame"), atlas_frame),
    builtin!("e15", Some("trail-corners"), trail_corners),
    builtin!("e16", Some("laser-corners"), laser_corners),
];

bitflags::bitflags! {
    struct Creature: i32 {
        const BACK_AND_FORTH = 0x04;
        const SECOND_ROWS = 0x10;
        const LONG_STRIP = 0x40;
    }
}

fn atlas_frame(io: &mut Io<'_>) {
    let ([base_frame, mirror, flags], [lifecycle, phase]) = (io.integers(), io.reals());
    let flags = Creature::from_bits_retain(flags);
    let nearest = (phase + 0.5).ftol();
    if flags.contains(Creature::BACK_AND_FORTH) && !flags.contains(Creature::LONG_STRIP) {
        let n = nearest % 16;
        return io.store_integer(base_frame.wrapping_add(if n > 7 { 15 - n } else { n } + 16));
    }
    let last = base_frame.wrapping_add(15);
    let n = if !below_or_nan(lifecycle, 16.0) {
        if mirror != 0 && nearest > 15 { 31 - nearest } else { nearest }
    } else if below_or_nan(lifecycle, 0.0) {
        last
    } else {
        (lifecycle.load_integer(last.into()) - lifecycle).ftol()
    };
    io.store_integer(if flags.contains(Creature::SECOND_ROWS) { n.wrapping_add(32) } else { n });
}

fn trail_corners(io: &mut Io<'_>) {
    let [type_id] = io.integers();
    let [camera_x, camera_y, origin_x, origin_y, pos_x, pos_y, vel_x, vel_y] = io.reals();
    let [wx, wy] = [vel_x, vel_y].map(|velocity| match type_id {
        2 => velocity,
        1 => velocity * 1.2,
        6 => velocity * 1.1,
        _ => velocity * 0.7,
    });
    let (wx32, wy) = (wx.spill(), wy.spill());
    let (tail_x, tail_y) = (camera_x + origin_x, (camera_y + origin_y).spill());
    io.store([tail_x - wx32, tail_y - wy, tail_x + wx32, tail_y + wy]);
    let (head_x, head_y) = (camera_x + pos_x, (camera_y + pos_y).spill());
    let reloaded_x = if type_id == 2 { head_x } else { head_x.spill() };
    io.store([head_x + wx, head_y + wy, reloaded_x - wx, head_y - wy]);
}

fn laser_corners(io: &mut Io<'_>) {
    let [pos_x, pos_y, heading, camera_x, camera_y] = io.reals();
    let angle = heading - HALF_PI;
    let far_x = (angle.cos() * 512.0 + pos_x).spill();
    let far_y = ((angle.sin().spill() * 512.0).spill() + pos_y).spill();
    let muzzle = angle - 0.150_915;
    let near_x = (pos_x + (muzzle.cos() * 15.0).spill()).spill();
    let near_y = (pos_y + muzzle.sin() * 15.0).spill();
    let (wx, wy) = (heading.cos() * 1.1, (heading.sin() * 1.1).spill());
    let (x, y) = (near_x + camera_x, (near_y + camera_y).spill());
    io.store([x - wx, y - wy, x + wx, y + wy]);
    let (x, y) = (far_x + camera_x, (far_y + camera_y).spill());
    io.store([x + wx, y + wy, x - wx, y - wy]);
}
