//! Asking RADV for the queue of the card's DMA engine, which it offers only behind a flag.
//!
//! Mesa has the flag since 24.0, for Vega and later, and tests with it since 24.3. The faults that
//! its release notes list since then are in images and secondary command buffers, and none in the
//! buffer copies and fills that vklab uses. Other drivers, and older versions, ignore the flag.

use std::env;

const FLAG: &str = "transfer_queue";
/// Mesa 26.1 has moved the flag from the first of these to the second.
const VARIABLES: [&str; 2] = ["RADV_PERFTEST", "RADV_EXPERIMENTAL"];

fn users_own(variable: &str) -> String {
    env::var(variable).unwrap_or_default()
}

fn lists(flags: &str, wanted: &str) -> bool {
    flags.split([',', ' ']).any(|flag| flag == wanted)
}

/// Gives the variables to set for a worker.
pub(crate) fn environment() -> Vec<(&'static str, String)> {
    added_to(users_own)
}

fn added_to(own: impl Fn(&str) -> String) -> Vec<(&'static str, String)> {
    let refuses = |variable: &&str| lists(&own(variable), &format!("-{FLAG}"));
    if VARIABLES.iter().any(refuses) || lists(&own("RADV_QUEUE_DISABLE"), "transfer") {
        return Vec::new();
    }
    let with_flag = |variable| match own(variable) {
        flags if lists(&flags, FLAG) || lists(&flags, "all") => None,
        flags if flags.is_empty() => Some((variable, FLAG.into())),
        flags => Some((variable, format!("{flags},{FLAG}"))),
    };
    VARIABLES.into_iter().filter_map(with_flag).collect()
}

/// Says whether a line is Mesa's warning of the old variable, which vklab has set and not the user.
pub(crate) fn is_own_warning(line: &str) -> bool {
    line.starts_with("radv: RADV_PERFTEST=transfer_queue is deprecated")
        && !lists(&users_own(VARIABLES[0]), FLAG)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_joins_the_users_own_unless_they_refuse_it() {
        let added = |name: &str, value: &str| {
            let added =
                added_to(|variable| if variable == name { value.into() } else { "".into() });
            Vec::from_iter(added.iter().map(|(name, value)| format!("{name}={value}"))).join(" ")
        };
        let new = "RADV_EXPERIMENTAL=transfer_queue";
        assert_eq!(added("", ""), format!("RADV_PERFTEST=transfer_queue {new}"));
        let both = format!("RADV_PERFTEST=cswave32,transfer_queue {new}");
        assert_eq!(added("RADV_PERFTEST", "cswave32"), both);
        assert_eq!(added("RADV_PERFTEST", "transfer_queue,nosam"), new);
        assert_eq!(added("RADV_PERFTEST", "nosam,-transfer_queue"), "");
        assert_eq!(added("RADV_EXPERIMENTAL", "-transfer_queue"), "");
        assert_eq!(added("RADV_QUEUE_DISABLE", "vdec,transfer"), "");
    }
}
