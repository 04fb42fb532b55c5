"""The sample game in each language runtime, and in each way of linking C."""

import json
import os
import subprocess
from pathlib import Path

from tests.servers import FOLDER, compile_c

TOOLCHAIN = FOLDER.parent.parent / "scripts" / "toolchain"
IN_C = {
    "glibc": ("gcc",),
    "static": ("gcc", "-static"),
    "musl": ("musl-gcc",),
    "static-musl": ("musl-gcc", "-static"),
    "asan": ("gcc", "-fsanitize=address"),
}
IN_EVERY_RUN = (*IN_C, "dotnet-10", "mono", "ruby", "go", "cgo", "node")
IN_SOAK = ("dotnet-8", "java", "erlang", "tokio", "node-newest")
# These roll dice on whichever thread is free.
NEED_ONE_CPU = {"dotnet-8", "dotnet-10", "mono", "go", "cgo", "java", "erlang", "tokio"}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net{version}.0</TargetFramework><UseAppHost>false</UseAppHost>
<InvariantGlobalization>true</InvariantGlobalization><NuGetAudit>false</NuGetAudit>
</PropertyGroup><ItemGroup><Compile Include="{source}"/></ItemGroup></Project>"""
CRATE = """
package = {{ name = "server", version = "1.0.0", edition = "2021" }}
bin = [{{ name = "server", path = "{source}" }}]
dependencies = {{ rand = "0.8", tokio = {{ version = "1", features = ["full"] }} }}
"""


def command(name, folder, seed=1):
    """The sample's command, without `--port`. What needs compiling is built in `folder`."""
    folder = Path(folder) / name
    folder.mkdir(parents=True, exist_ok=True)
    if name in IN_C:
        compiler, *flags = IN_C[name]
        return [str(compile_c(FOLDER / "select.c", folder, *flags, compiler=compiler))]
    if name in ("go", "cgo"):
        return in_go(FOLDER / "go.go", folder, dynamic=name == "cgo")
    if name.startswith("dotnet-"):
        return _dotnet(folder, name.removeprefix("dotnet-"))
    if name == "tokio":
        return _tokio(folder)
    if name == "mono":
        return under_mono(FOLDER / "mono.cs", folder)
    if name == "java":
        _build(folder / "Java.class", ["javac", "-d", folder, FOLDER / "Java.java"])
        return ["java", "-XX:+PerfDisableSharedMem", "-cp", str(folder), "Java"]
    if name.startswith("node"):
        return [
            "node" if name == "node" else _toolchain(name),
            f"--random-seed={seed}",
            str(FOLDER / "node.js"),
        ]
    return {
        "ruby": ["ruby", str(FOLDER / "ruby.rb")],
        "erlang": ["escript", str(FOLDER / "erlang.escript")],
    }[name]


def in_go(source, folder, *, dynamic=False):
    program = folder / f"{source.stem}.bin"
    build = [_toolchain("go"), "build", "-o", program, source]
    return [_build(program, build, CGO_ENABLED=str(int(dynamic)), CC="gcc", GOTOOLCHAIN="local")]


def under_mono(source, folder):
    program = folder / f"{source.stem}.exe"
    return ["env", "MONO_DISABLE_SHARED_AREA=1", "mono", _build(program, ["mcs", f"-out:{program}", source])]


def profile(words, server_line=""):
    return f"""
[server]
command = {json.dumps([*map(str, words), "--host", "{host}", "--port", "{port}"])}
ready = "Listening on"
{server_line}
[login]
log_on = [
  {{ expect = 'Name: ', send = "{{name}}" }},
  {{ expect = 'Password: ', send = "{{password}}" }},
  {{ expect = 'Command: ' }},
]
enter_game = [{{ send = "1" }}]
[vitals]
pattern = 'HP: (?P<hp>\\d+)/30> '
[turn]
seconds = 5
"""


def _toolchain(name):
    return subprocess.check_output([TOOLCHAIN, name], text=True).strip()


def _build(product, arguments, cwd=None, **env):
    if not product.exists():
        subprocess.run(arguments, cwd=cwd or product.parent, env=os.environ | env, check=True)
    return str(product)


def _tokio(folder):
    cargo = Path(_toolchain("rust"))
    (folder / "Cargo.toml").write_text(CRATE.format(source=FOLDER / "tokio.rs"))
    build = [cargo, "build", "--quiet", "--release", "--target-dir", "."]
    return [_build(folder / "release" / "server", build, cwd=folder, RUSTC=str(cargo.with_name("rustc")))]


def _dotnet(folder, version):
    dotnet = _toolchain(f"dotnet-{version}")
    (folder / "server.csproj").write_text(PROJECT.format(version=version, source=FOLDER / "dotnet.cs"))
    library = _build(
        folder / "server.dll",
        [dotnet, "build", "server.csproj", "--disable-build-servers", "--source", ".", "--output", "."],
        DOTNET_CLI_TELEMETRY_OPTOUT="1",
        DOTNET_NOLOGO="1",
        DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE="1",
        DOTNET_GENERATE_ASPNET_CERTIFICATE="0",
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1",
        DOTNET_CLI_HOME=str(folder / "obj"),
    )
    # Its debugger's pipes would be left in the temporary folder.
    return ["env", "DOTNET_EnableDiagnostics=0", dotnet, library]
