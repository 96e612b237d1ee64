//! Properties of the parsers that have none beside them, over seeded random text.

use std::net::{Ipv4Addr, Ipv6Addr};

use proptest::prelude::*;
use usher_crds::{
    IntOrPercent,
    aim::Glob,
    destination::{Authority, Host},
    names::Syntax,
};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn an_escaped_glob_matches_its_own_text_alone(text in r"[\[\]*?^\\/aé-]{1,8}", other in r"[\[\]*?\\/aé]{0,8}") {
        let escaped: String = text.chars().flat_map(|c| ['\\', c]).collect();
        let glob = Glob::parse(&escaped).unwrap();
        prop_assert!(glob.matches(&text));
        prop_assert_eq!(glob.matches(&other), other == text);
    }

    #[test]
    fn a_star_after_any_glob_loses_no_match(pattern in r"[\[\]*?^\\/aé-]{0,8}", key in "[/aé-]{0,3}") {
        if Glob::parse(&pattern).is_some_and(|glob| glob.matches(&key)) {
            let longer = Glob::parse(&(pattern + "*"));
            prop_assert!(longer.unwrap().matches(&key));
        }
    }

    #[test]
    fn an_authority_reads_the_same_alone_and_in_a_url(text in r"[\[\]:.%+0-9afxé-]{0,12}") {
        let in_url = Authority::of_url(&format!("https://{text}/a@b?c")).ok();
        prop_assert_eq!(in_url, text.parse::<Authority>().ok());
    }

    #[test]
    fn an_address_is_never_taken_for_a_name(v4 in any::<u32>(), v6 in any::<u128>(), port in 1_u16..) {
        for host in [Ipv4Addr::from(v4).to_string(), format!("[{}]", Ipv6Addr::from(v6))] {
            let authority: Authority = format!("{host}:{port}").parse().unwrap();
            prop_assert!(!matches!(authority.host, Host::Name(_)));
            prop_assert_eq!(authority.port, Some(port));
        }
        // Resolvers read these as addresses too.
        for disguised in [v4.to_string(), format!("{v4:#x}")] {
            prop_assert!(!matches!(disguised.parse(), Ok(Host::Name(_))), "{}", disguised);
        }
    }

    #[test]
    fn a_percentage_is_a_share_of_any_total(text in "[-+ .0-9é]{0,4}%{0,2}", total in any::<u32>()) {
        let share = IntOrPercent::from(text.as_str());
        prop_assert_eq!(share.is_valid(), share.rounded_up(total).is_some());
        if let Some((down, up)) = share.rounded_down(total).zip(share.rounded_up(total)) {
            prop_assert!(down <= up && up - down <= 1 && up <= total);
        }
    }

    #[test]
    fn a_subdomain_is_labels_between_dots(text in "[aZ0.é_-]{0,8}") {
        let labels_fit = text.split('.').all(|label| Syntax::DnsLabel.allows(label));
        prop_assert_eq!(Syntax::DnsSubdomain.allows(&text), labels_fit);
    }
}
