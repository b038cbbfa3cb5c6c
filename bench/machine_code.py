"""Reports on the machine code of the tet10 products in kaname-kernels, and fails if it is not as designed."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

STORAGES = {"double": "fp64", "float": "fp32", "Fp21": "fp21"}
KERNEL = re.compile(r"(?:ElementKernel<10, (\w+)|HalfKernel<10), Field<(\w+), (\d)>")
SVE_KERNELS = ["fp64 in fp64 x1", "fp32 in fp32 x1", "fp21 in fp32 x2", "fp21 in fp16 x2"]
SVE_ARITHMETIC = r"f(add|sub|mul|n?m(la|ls|ad|sb))\w*\tz\d+\."
SVE_KINDS = {
    "instructions": "",
    "fp64": SVE_ARITHMETIC + "d",
    "fp32": SVE_ARITHMETIC + "s",
    "fp16": SVE_ARITHMETIC + "h",
    "gathers": r"ld1\w+\t.*\[\w+, z",
    "loads, stores": r"(ld|st)[1-4]\w+\t(?!.*\[\w+, z)",
    "spills": r"(ldr|str)\tz",  # The register allocator alone uses the forms without a predicate.
}


def output(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, check=True, capture_output=True, text=True).stdout


def kernel_name(symbol: str) -> str | None:
    """As the checker calls it."""
    match = KERNEL.search(re.sub(r"\w+::", "", symbol))
    return f"{STORAGES[match[2]]} in {STORAGES.get(match[1], 'fp16')} x{match[3]}" if match else None


def report_cuda(program: Path) -> list[str]:
    """Counts the instructions of each kernel's listing, and returns the faults."""
    faults = []
    listings = output("c++filt", text=output("cuobjdump", "-sass", program)).split("Function : ")
    usage = output("c++filt", text=output("cuobjdump", "-res-usage", program))
    registers = dict(re.findall(r"Function (.*):\n\s*REG:(\d+)", usage))
    kernels = {kernel_name(listing.partition("\n")[0]): listing for listing in listings}
    print(
        f"{'tet10 product':<18}{'registers':>10}{'instructions':>14}{'half2':>7}{'atomics':>9}{'spills':>8}"
    )
    for name in sorted(filter(None, kernels)):
        codes = Counter(re.findall(r"^\s+/\*\w+\*/\s+(?:@\S+ )?([A-Z0-9]+)", kernels[name], re.MULTILINE))
        half = len(re.findall(r"\bH(?:FMA|ADD|MUL)2(?!\.F32)(?!\S* \w+, -?RZ, RZ)", kernels[name]))
        spills = codes["LDL"] + codes["STL"]
        used = registers[kernels[name].partition("\n")[0]]
        print(f"{name:<18}{used:>10}{codes.total():>14}{half:>7}{codes['REDG'] + codes['RED']:>9}{spills:>8}")
        if spills > 0:
            faults.append(f"{name} spills registers")
        if "in fp16" in name and half == 0:
            faults.append(f"{name} has no half2 arithmetic")
    return faults if any(kernels) else ["no kernel was found"]


def disassemble(program: Path) -> dict[str, dict[int, str]]:
    """The instructions of each function, by address."""
    listing = output("aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", program)
    parts = re.split(r"^[0-9a-f]+ <(.*)>:$", listing, flags=re.MULTILINE)
    return {
        symbol: {int(at, 16): code for at, code in re.findall(r"^ +(\w+):\t(.*)", body, re.MULTILINE)}
        for symbol, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def count_executions(program: Path, functions: list[dict[int, str]]) -> Counter[int]:
    """How often the checker executes each address of some functions, from qemu's log of its blocks."""
    ranges = ",".join(f"{min(code):#x}..{max(code):#x}" for code in functions)
    counts: Counter[int] = Counter()
    with tempfile.NamedTemporaryFile("r") as log:
        emulator = ["qemu-aarch64", "-cpu", "a64fx", "-L", "build/arm64"]
        output(*emulator, "-d", "in_asm,exec,nochain", "-dfilter", ranges, "-D", log.name, program, "0")
        text = log.read()
    entries = Counter(int(at, 16) for at in re.findall(r"^Trace .*?\[\w+/(\w+)/", text, re.MULTILINE))
    for block in text.split("IN:")[1:]:
        addresses = [int(at, 16) for at in re.findall(r"^0x(\w+):", block, re.MULTILINE)]
        counts.update(dict.fromkeys(addresses, entries.pop(addresses[0], 0)))
    return counts


def tally(code: dict[int, str], counts: Counter[int], marker: str) -> dict[str, float]:
    """The instructions of each kind that a function executes for each one that matches `marker`."""

    def executed(pattern: str) -> int:
        return sum(counts[at] for at, instruction in code.items() if re.match(pattern, instruction))

    return {kind: executed(pattern) / executed(marker) for kind, pattern in SVE_KINDS.items()}


def report_a64fx(program: Path) -> list[str]:
    """Counts the instructions that each element costs for one vector, and returns the faults."""
    functions = disassemble(program)
    half = next(
        code for symbol, code in functions.items() if re.search(r"half_element_product<true, .*, 10>", symbol)
    )
    loops = {kernel_name(symbol): code for symbol, code in functions.items() if "operator()(int)" in symbol}
    counts = count_executions(program, [half, *(loops[name] for name in SVE_KERNELS)])
    faults = []
    totals = {}
    print(f"{'tet10 product':<18}" + "".join(f"{kind:>14}" for kind in SVE_KINDS))
    for name in SVE_KERNELS:
        # A register of elements ends in one structured store for each of the ten nodes.
        lanes = 8 if name.startswith("fp64") else 16
        each = {kind: 10 * n / lanes for kind, n in tally(loops[name], counts, "st4").items()}
        arithmetic = name.split()[2]
        if arithmetic == "fp16":
            each = {kind: each[kind] + n / (2 * lanes) for kind, n in tally(half, counts, "ret").items()}
        print(f"{name:<18}" + "".join(f"{n:>14.1f}" for n in each.values()))
        if each[arithmetic] * lanes < 300:
            faults.append(f"{name} does not compute in SVE's {arithmetic}")
        totals[name] = each["instructions"]
    if "fp16" not in min(totals, key=lambda name: totals[name]):
        faults.append("fp16 does not take the fewest instructions")
    return faults


if __name__ == "__main__":
    report = {"a64fx": report_a64fx, "cuda": report_cuda}[sys.argv[1]]
    sys.exit("\n".join(report(Path(sys.argv[2]))) or None)
