"""Reading network policies as a network plugin would, for pods of one namespace."""


class Namespace(dict):
    """A pod in another namespace, which has these labels."""


def allows(policies, source, target, port):
    """`source` and `target` are pods' labels, or None for what is outside the cluster."""
    specs = [policy["spec"] for policy in policies]
    return _lets(specs, "egress", "to", source, target, port) and _lets(
        specs, "ingress", "from", target, source, port
    )


def _lets(specs, direction, peers, pod, other, port):
    is_ours = pod and not isinstance(pod, Namespace)
    governing = [
        spec
        for spec in specs
        if is_ours
        and direction.title() in spec["policyTypes"]
        and _selects(spec["podSelector"], pod)
    ]
    return not governing or any(
        ("ports" not in rule or port in [each["port"] for each in rule["ports"]])
        and (peers not in rule or any(_is_peer(peer, other) for peer in rule[peers]))
        for spec in governing
        for rule in spec.get(direction, [])
    )


def _is_peer(peer, pod):
    kind = "namespaceSelector" if isinstance(pod, Namespace) else "podSelector"
    return pod and peer.keys() == {kind} and _selects(peer[kind], pod)


def _selects(selector, labels):
    expressions = selector.get("matchExpressions", [])
    assert all(each["operator"] == "In" for each in expressions)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(each["key"]) in each["values"] for each in expressions
    )
