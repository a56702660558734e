"""The built-in schemes. Each is a choice of policies."""

from secnvm.configuration.preset import (
    NO_PAPER,
    PLP_PAPER,
    RMCC_PAPER,
    SCUE_PAPER,
    SECPM_PAPER,
    THOTH_PAPER,
    Preset,
)

_ENCRYPTED = {"policy.counters": "split", "policy.pad": "aes"}
_VERIFIED = _ENCRYPTED | {
    "policy.mac": "separate",
    "policy.tree": "bonsai",
    "policy.schedule": "serial",
}
_WRITTEN_BACK = {"policy.counter_persistence": "write-back", "policy.mac_persistence": "write-back"}
_WRITTEN_THROUGH = dict.fromkeys(_WRITTEN_BACK, "write-through")
_WITH_ECC = {
    "policy.mac": "co-located",
    "policy.check_bits": "co-located",
    "policy.counter_persistence": "stop-loss",
}
_SHADOWED = _VERIFIED | {"policy.reach": "lazy", "policy.recovery_aid": "shadow-table"}
_ANUBIS = _SHADOWED | _WRITTEN_THROUGH
_THOTH = _ANUBIS | {
    "policy.counter_persistence": "partial-updates",
    "policy.mac_persistence": "partial-updates",
}

_SECPM = _ENCRYPTED | {"policy.counter_persistence": "write-reduction", "wpq.merge": "false"}
_SECPM_NO_CWR = _SECPM | {"policy.counter_persistence": "write-through"}
# In the two-step persist, a write holds one of wpq.entries from its admission until it is complete,
# and a crash drops it until then. Its blocks then move to a write queue inside the ADR domain.
_PLP = _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "eager", "wpq.two_step": "true"}
_PLP_STRICT = _PLP | {"core.persistency": "strict", "tree.misses_stall": "true"}
_PLP_EPOCHS = _PLP | {"core.persistency": "epoch", "policy.commit": "root-apart"}

# No HMAC of a counter tree needs another, so they overlap as freely as those of the data.
_COUNTER_TREE = {"policy.tree": "sit", "policy.schedule": "out-of-order"}
_SIT = (
    _ENCRYPTED
    | _COUNTER_TREE
    | {"policy.mac": "co-located", "policy.counter_persistence": "write-through"}
)
_SUMMING = _SIT | {"policy.tree": "sit-summing"}
_SCUE = _SUMMING | {"policy.reach": "shortcut"}


def _secure_dram(counters: str, arity: int) -> dict[str, str]:
    """One format at every level of a lazy counter tree, with nothing written through."""
    return _COUNTER_TREE | {
        "policy.counters": counters,
        "policy.pad": "aes",
        "policy.mac": "dot-product",
        "policy.node_counters": counters,
        "tree.arity": str(arity),
    }


SCHEMES = {
    "insecure": Preset(
        "Plain NVM: no encryption and no integrity.",
        f"{NO_PAPER}: the point of reference",
        {},
    ),
    "encrypted": Preset(
        "Counter-mode encryption alone; a counter reaches NVM only when evicted.",
        f"{THOTH_PAPER}, section II-A",
        _ENCRYPTED | _WRITTEN_BACK,
    ),
    "write-back": Preset(
        "Encryption, MACs and an eager Bonsai tree; metadata reaches NVM only when evicted.",
        f"{THOTH_PAPER}, section II-A",
        _VERIFIED | _WRITTEN_BACK | {"policy.reach": "eager"},
    ),
    "xts": Preset(
        "AES-XTS with the address as its tweak: no counters, and no integrity.",
        "IEEE 1619, as in Intel's TME",
        {"policy.pad": "xts"},
    ),
    "xts-mac": Preset(
        "AES-XTS with a MAC beside the data. It does not notice a replay.",
        "Intel's TDX, in this project's reading",
        {"policy.pad": "xts", "policy.mac": "co-located"},
    ),
    "eadr": Preset(
        "Write-back metadata, and a battery that drains it and the CPU's caches when power fails.",
        "Intel's eADR, in this project's reading",
        _VERIFIED | _WRITTEN_BACK | {"policy.reach": "eager", "eadr": "true"},
    ),
    "anubis": Preset(
        "Thoth's baseline: every write also persists its counter block and its MAC block.",
        f"{THOTH_PAPER}, section V-A",
        _ANUBIS,
    ),
    "anubis-ecc": Preset(
        "Anubis on a memory with spare bits: MACs beside the data, and Osiris's counters.",
        f"{THOTH_PAPER}, section V-F",
        _SHADOWED | _WITH_ECC,
    ),
    "thoth": Preset(
        "Counter and MAC updates persist packed together in a partial update buffer.",
        f"{THOTH_PAPER}, section IV",
        _THOTH | {"pub.eviction": "wtsc"},
    ),
    "thoth-wtbc": Preset(
        "Thoth, with a dirty bit per counter and MAC to decide what an eviction writes.",
        f"{THOTH_PAPER}, section IV-B",
        _THOTH | {"pub.eviction": "wtbc"},
    ),
    "thoth-pcb-after": Preset(
        "Thoth, with updates merging by metadata block in the queue before they are combined.",
        f"{THOTH_PAPER}, section IV-C",
        _THOTH | {"pub.eviction": "wtsc", "pcb.position": "after-queue"},
    ),
    "osiris": Preset(
        "Counters persist at every Nth update; recovery finds the rest by the ECC bits.",
        f"Osiris, as described in {THOTH_PAPER}, section II-B",
        _VERIFIED | _WITH_ECC | {"policy.reach": "eager"},
    ),
    "triad": Preset(
        "Counters, MACs and the tree's lowest levels are written through; the rest is rebuilt.",
        "Triad-NVM, in this project's reading",
        _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "eager", "policy.tree_write_through": "1"},
    ),
    "secpm": Preset(
        "Counters are written through with their data, and the queue drops superseded ones.",
        f"{SECPM_PAPER}, section 3",
        _SECPM,
    ),
    "secpm-no-cwr": Preset(
        "SecPM without counter write reduction: two NVM writes for each flush.",
        f"{SECPM_PAPER}, section 4.1",
        _SECPM_NO_CWR,
    ),
    "secpm-no-register": Preset(
        "SecPM without its register: a counter is durable before its ciphertext. Unsafe.",
        f"{SECPM_PAPER}, Figure 6",
        _SECPM | {"policy.commit": "data-apart"},
    ),
    "secpm-morphable": Preset(
        "SecPM with Morphable Counters, whose hot counters overflow less often.",
        f"{NO_PAPER}: a mix that `secnvm survey` found",
        _SECPM | {"policy.counters": "morphable"},
    ),
    "plp-unordered": Preset(
        "Every store is written through, and no later one waits for its root. Unsafe.",
        f"{PLP_PAPER}, Table IV",
        _PLP_STRICT | {"policy.schedule": "out-of-order", "policy.commit": "root-unordered"},
    ),
    "plp-sp": Preset(
        "Strict persistency, with one tree update at a time.",
        f"{PLP_PAPER}, section IV-A1",
        _PLP_STRICT,
    ),
    "plp-pipeline": Preset(
        "Strict persistency, with tree updates pipelined level by level.",
        f"{PLP_PAPER}, section IV-A2",
        _PLP_STRICT | {"policy.schedule": "pipelined"},
    ),
    "plp-o3": Preset(
        "Epoch persistency, with an epoch's tree updates out of order.",
        f"{PLP_PAPER}, section IV-B1",
        _PLP_EPOCHS | {"policy.schedule": "out-of-order"},
    ),
    "plp-coalescing": Preset(
        "Epoch persistency, with neighbouring tree updates sharing their common path.",
        f"{PLP_PAPER}, section IV-B2",
        _PLP_EPOCHS | {"policy.schedule": "coalescing"},
    ),
    # A merged entry keeps its place in the queue and soon drains. A replaced one goes to the tail,
    # so a hot block keeps waiting. Most of the gain, however, is from Morphable Counters.
    "plp-lean": Preset(
        "PLP's coalescing, with SecPM's write reduction for all metadata, and Morphable Counters.",
        f"{NO_PAPER}: a mix that `secnvm survey` found",
        _PLP_EPOCHS
        | dict.fromkeys(_WRITTEN_BACK, "write-reduction")
        | {"policy.schedule": "coalescing", "policy.counters": "morphable"},
    ),
    "sit-lazy": Preset(
        "A counter tree in which a write updates only its leaf's parent. Unsafe.",
        f"{SCUE_PAPER}, section V-A",
        _SIT,
    ),
    "sit-eager": Preset(
        "A counter tree whose root follows each write a hash later. Unsafe in that window.",
        f"{SCUE_PAPER}, section III-B",
        _SUMMING | {"policy.reach": "eager", "policy.commit": "root-unordered"},
    ),
    "sit-plp": Preset(
        "A counter tree in which every write persists its whole branch.",
        f"{SCUE_PAPER}, section V-A",
        _SIT | {"policy.reach": "eager", "policy.tree_write_through": "40"},
    ),
    "bmf-ideal": Preset(
        "Every counter block's parent is a root in on-chip non-volatile storage.",
        f"{SCUE_PAPER}, section V-A",
        _SIT | {"policy.reach": "forest"},
    ),
    "scue": Preset(
        "A write adds to a recovery root at once; recovery sums the counters from the leaves.",
        f"{SCUE_PAPER}, section IV",
        _SCUE,
    ),
    "scue-star": Preset(
        "SCUE, with a bitmap of the stale nodes for a fast recovery.",
        f"{SCUE_PAPER}, section V-D",
        _SCUE | {"policy.recovery_aid": "bitmap"},
    ),
    "scue-agit": Preset(
        "SCUE, with a shadow table of the stale nodes for a fast recovery.",
        f"{SCUE_PAPER}, section V-D",
        _SCUE | {"policy.recovery_aid": "shadow-table"},
    ),
    "sgx": Preset(
        "Secure DRAM with eight 56-bit counters in a block, and an 8-ary counter tree.",
        f"{RMCC_PAPER}, section II-A",
        _secure_dram("sgx", 8),
    ),
    "synergy": Preset(
        "SGX's tree, with the MAC in the ECC chip and a parity in a region of its own.",
        "Synergy (HPCA 2018), in this project's reading",
        _secure_dram("sgx", 8) | {"policy.correction": "chip-parity"},
    ),
    "sc64": Preset(
        "Secure DRAM with 64 split counters in a block, at every level.",
        f"{RMCC_PAPER}, section II-D",
        _secure_dram("sc64", 64),
    ),
    "vault": Preset(
        "Secure DRAM with split counters, whose arity falls from 64 to 32 and 16 up the tree.",
        "VAULT (ASPLOS 2018), as the simulator of Morphable Counters configures it",
        _secure_dram("sc16", 16)
        | {"policy.counters": "sc64", "tree.lower_counters": "sc32", "tree.lower_arities": "32"},
    ),
    "morphable": Preset(
        "Secure DRAM with 128 Morphable Counters in a block, at every level.",
        f"Morphable Counters, as used in {RMCC_PAPER}, section V",
        _secure_dram("morphable", 128),
    ),
    "rmcc": Preset(
        "Morphable Counters, steered towards values whose AES result is memoized.",
        f"{RMCC_PAPER}, section IV",
        _secure_dram("morphable", 128) | {"policy.pad": "memoized"},
    ),
    "amnt": Preset(
        "A write persists its branch, except in the hottest subtree, whose root is on chip.",
        "A Midsummer Night's Tree (ASPLOS 2024), in this project's reading",
        _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "amnt"},
    ),
    "bmf": Preset(
        "A write persists its branch up to one of a set of on-chip roots that adapts to the load.",
        "Bonsai Merkle Forests (MICRO 2021), in this project's reading",
        _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "dynamic-forest"},
    ),
}
