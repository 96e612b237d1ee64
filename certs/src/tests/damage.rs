//! Every key of the Secret, cut short or with a byte changed, at places all along it.

use super::world::{OVERLAP, World};

#[test]
fn any_damage_to_the_secret_heals_while_the_served_leaf_stays_trusted() {
    const PLACES: usize = 3;
    for key in ["tls.crt", "tls.key", "ca.crt", "ca.key", "rotation"] {
        for (place, is_cut) in (0..PLACES).flat_map(|place| [(place, false), (place, true)]) {
            let (mut world, replica) = World::running();
            let mut value = world.secret.clone().unwrap().data.unwrap().remove(key).unwrap().0;
            let at = value.len() * place / PLACES;
            if is_cut {
                value.truncate(at);
            } else {
                value[at] = if value[at] == b'A' { b'B' } else { b'A' };
            }
            world.overwrite(key, &value);
            for _ in 0..4 {
                world.converge(&replica);
                assert_eq!(world.verify(&replica.leaf().unwrap()), Ok(()), "{key} at {at}, cut: {is_cut}");
                world.now += OVERLAP;
            }
            assert_eq!(world.verify(&world.stored().leaf.unwrap()), Ok(()), "{key} at {at}, cut: {is_cut}");
        }
    }
}
