use super::{Forbidden::*, *};

fn ranges(texts: &[&str]) -> Vec<IpNet> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

fn verdict(policy: &Policy, host: &str) -> Option<Forbidden> {
    policy.check_host(&host.parse().unwrap()).err()
}

fn tenant() -> Policy {
    let tenant = Tenant {
        namespace: "team".into(),
        own_addresses: vec!["10.1.0.7".parse().unwrap()],
        service_ranges: ranges(&["10.96.0.0/12", "fd12::/108"]),
        service_addresses: vec!["10.96.0.20".parse().unwrap()],
    };
    let cluster_domain = Some("cluster.local".into());
    Policy { denied: ranges(&["10.2.0.0/16"]), cluster_domain, tenant: Some(tenant), ..Policy::default() }
}

const RESERVED: [(&str, Forbidden); 12] = [
    ("169.254.0.0", LinkLocal),
    ("169.254.255.255", LinkLocal),
    ("[::ffff:169.254.1.1]", LinkLocal),
    ("[64:ff9b::169.254.1.1]", LinkLocal),
    ("[febf::1]", LinkLocal),
    ("0.1.2.3", Unspecified),
    ("[::]", Unspecified),
    ("224.0.0.1", Multicast),
    ("[ff02::1]", Multicast),
    ("[fd00:ec2::254]", Metadata),
    ("100.100.100.200", Metadata),
    ("[::ffff:100.100.100.200]", Metadata),
];
const LIFTABLE: [(&str, Forbidden); 10] = [
    ("127.255.0.1", Loopback),
    ("[::1]", Loopback),
    ("[::ffff:7f00:1]", Loopback),
    ("LocalHost.", Loopback),
    ("a.b.localhost", Loopback),
    ("10.2.3.4", Denied),
    ("10.1.0.7", OwnAddress),
    ("10.96.0.1", ServiceRange),
    ("[::ffff:10.96.0.1]", ServiceRange),
    ("[fd12::a]", ServiceRange),
];

#[test]
fn a_tenant_is_refused_each_class_and_nothing_beside_it() {
    for (host, class) in RESERVED.into_iter().chain(LIFTABLE) {
        assert_eq!(verdict(&tenant(), host), Some(class), "{host}");
    }
    let addresses = ["169.253.255.255", "169.255.0.0", "1.0.0.0", "100.100.100.201", "[fec0::1]", "10.96.0.20"];
    for host in addresses.into_iter().chain(["[64:ff9b::192.0.2.1]", "localhost.example.com", "notlocalhost"]) {
        assert_eq!(verdict(&tenant(), host), None, "{host}");
    }
}

#[test]
fn allowing_a_range_never_opens_a_reserved_one_but_exempting_it_does() {
    let allowing = Policy { allowed: Policy::trusting().allowed, ..tenant() };
    let exempting = Policy { exempt: Policy::trusting().allowed, ..tenant() };
    for (host, class) in RESERVED {
        let verdicts = [&allowing, &Policy::trusting(), &exempting].map(|policy| verdict(policy, host));
        assert_eq!(verdicts, [Some(class), Some(class), None], "{host}");
    }
    for (host, _) in LIFTABLE {
        assert_eq!([verdict(&allowing, host), verdict(&exempting, host)], [None, None], "{host}");
    }
    let one = Policy { allowed: ranges(&["127.0.0.1/32"]), ..Policy::default() };
    assert_eq!([verdict(&one, "localhost"), verdict(&one, "127.0.0.2")], [None, Some(Loopback)]);
}

#[test]
fn only_the_own_namespaces_services_may_be_named() {
    for host in ["a.other.svc", "A.Other.SVC.cluster.local.", "pod-0.a.other.svc", "team.other.svc"] {
        let allowing = Policy { allowed: Policy::trusting().allowed, ..tenant() };
        assert_eq!(verdict(&allowing, host), Some(OtherNamespace), "{host}");
        assert_eq!(verdict(&Policy::default(), host), None, "{host}");
    }
    for host in ["a.team.svc", "a.team.svc.cluster.local", "a.other.svc.example.com"] {
        assert_eq!(verdict(&tenant(), host), None, "{host}");
    }
}

#[test]
fn names_are_looked_up_without_search_domains_only_within_a_cluster_domain() {
    assert_eq!(tenant().lookup_name("a.team.svc"), "a.team.svc.cluster.local.");
    assert_eq!(tenant().lookup_name("a.other"), "a.other.");
    assert_eq!(Policy::default().lookup_name("a.other"), "a.other");
}

#[test]
fn an_authority_is_a_host_and_perhaps_a_port() {
    let read = |text: &str| text.parse::<Authority>().map(|authority| (authority.host, authority.port));
    assert_eq!(read("API.example.com.:8443"), Ok((Host::Name("api.example.com".into()), Some(8443))));
    assert_eq!(read("[2001:db8::1]"), Ok((Host::Address("2001:db8::1".parse().unwrap()), None)));
    assert_eq!(read("192.0.2.1:65535"), Ok((Host::Address("192.0.2.1".parse().unwrap()), Some(65535))));
    let numbers = ["2130706433", "127.1", "0x7f000001", "0177.0.0.1", "a.0x", "1.2.3.4.", "1.2.3.256"];
    let others =
        ["", ":80", "a:", "a:0", "a:65536", "a:+1", "http://a", "a/b", "me@a", "::1", "[a]", "a b", "a..", "é"];
    for text in numbers.into_iter().chain(others) {
        assert_eq!(read(text), Err(Malformed::Authority), "{text}");
    }
}

#[test]
fn a_url_is_absolute_and_names_no_user() {
    assert_eq!(Authority::of_url("HTTPS://a.example:1/x?y=b@c"), "a.example:1".parse());
    for url in ["/token", "ftp://a/", "https://", "https://me@a/", "https://a\\@b/", "https://a/b c", "http://127.1/"] {
        assert_eq!(Authority::of_url(url), Err(Malformed::Url), "{url}");
    }
}
