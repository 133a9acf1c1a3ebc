//! Build tools drive `klc` as they would any `cc`.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::support::{self, KLC, Scratch};

const MAKEFILE: &str = "\
CFLAGS = -std=c11 -O2 -g -Wall -Wextra -pedantic -fPIC -pipe -Iinclude -MMD -MP
LDLIBS = -lshapes -lm
LDFLAGS = -L.
program: main.o libshapes.a
\t$(CC) $(LDFLAGS) -o $@ main.o $(LDLIBS)
libshapes.a: area.o name.o
\t$(AR) rcs $@ $^
-include *.d
";

const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.16)
project(shapes C)
set(CMAKE_C_STANDARD 11)
include(CheckIncludeFile)
include(CheckSymbolExists)
include(CheckFunctionExists)
include(CheckTypeSize)
check_include_file(unistd.h HAS_UNISTD)
check_include_file(windows.h HAS_WINDOWS)
check_symbol_exists(strdup string.h HAS_STRDUP)
check_symbol_exists(no_such_function string.h HAS_SYMBOL)
check_function_exists(mmap HAS_MMAP)
check_function_exists(no_such_function HAS_FUNCTION)
check_type_size(long LONG_SIZE)
message(STATUS "found ${HAS_UNISTD},${HAS_WINDOWS},${HAS_STRDUP},${HAS_SYMBOL},${HAS_MMAP},${HAS_FUNCTION},${LONG_SIZE},${CMAKE_SIZEOF_VOID_P}")
add_library(shapes STATIC area.c name.c)
target_include_directories(shapes PUBLIC include)
add_executable(program main.c)
target_link_libraries(program shapes m)
"#;

fn header(radius: u32) -> String {
    format!("#define RADIUS {radius}\ndouble area(double radius);\nconst char *name(void);\n")
}

fn project() -> Scratch {
    let main =
        "#include <stdio.h>\n#include \"shapes.h\"\nint main(void) { printf(\"%s %.2f\\n\", name(), area(RADIUS)); }\n";
    Scratch::with(&[
        ("Makefile", MAKEFILE),
        ("CMakeLists.txt", CMAKE_LISTS),
        ("include/shapes.h", &header(1)),
        ("main.c", main),
        ("area.c", "#include <math.h>\ndouble area(double radius) { return acos(-1) * pow(radius, 2); }\n"),
        ("name.c", "const char *name(void) { return \"circle\"; }\n"),
    ])
}

/// Builds, edits the header, and gives what the second build prints.
fn build_edit_and_rebuild(scratch: &Scratch, build: &str, program: &str) -> String {
    scratch.run(build).success();
    assert_eq!(scratch.run(program).success(), "circle 3.14\n");
    // File times move on only with the kernel's tick.
    std::thread::sleep(Duration::from_millis(20));
    scratch.write("include/shapes.h", header(2));
    let log = scratch.run(build).success();
    assert_eq!(scratch.run(program).success(), "circle 12.57\n");
    log
}

#[test]
fn make_rebuilds_only_what_a_header_affects() {
    let log = build_edit_and_rebuild(&project(), &format!("make -j4 CC='{KLC}'"), "./program");
    assert!(log.contains("main.c") && !log.contains("area.c"), "{log}");
}

#[test]
fn cmake_probes_and_builds() {
    let scratch = project();
    let log =
        scratch.run(&format!("cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_COMPILER='{KLC}'")).success();
    assert!(log.contains("found 1,,1,,1,,8,8"), "{log}");
    let log = build_edit_and_rebuild(&scratch, "cmake --build build -j 4", "build/program");
    assert!(log.contains("main.c") && !log.contains("area.c"), "{log}");
}

#[test]
fn ccache_reuses_objects() {
    let scratch = project();
    let cached = format!("env CCACHE_DIR='{}'", scratch.path("cache").display());
    build_edit_and_rebuild(&scratch, &format!("{cached} make --always-make -j4 CC='ccache {KLC}'"), "./program");
    let statistics = scratch.run(&format!("{cached} ccache --print-stats")).success();
    let count = |name: &str| -> u32 {
        statistics.lines().filter_map(|line| line.strip_prefix(name)?.trim().parse::<u32>().ok()).sum()
    };
    assert_eq!((count("direct_cache_hit") + count("preprocessed_cache_hit"), count("cache_miss")), (2, 4));
}

/// A distcc server on a free port of the loopback address, for as long as this lives.
struct Server {
    process: Child,
    port: u16,
}

impl Server {
    fn start(scratch: &Scratch) -> Server {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
        // The server may give up root, so it gets a klc that anyone can reach, and the right to run only that.
        support::run(scratch.command("cp").args([KLC, "klc"])).success();
        scratch.write("compilers", format!("{}\n", scratch.path("klc").display()));
        scratch.run("chmod a+rx .").success();
        let mut command = Command::new("distccd");
        command.args(["--daemon", "--no-detach", "--no-fork", "--listen=127.0.0.1", "--allow=127.0.0.1"]);
        command.args([&format!("--port={port}"), "--log-stderr", "--log-level=crit"]);
        let server =
            Server { process: command.env("DISTCC_CMDLIST", scratch.path("compilers")).spawn().unwrap(), port };
        let deadline = Instant::now() + Duration::from_secs(30);
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            assert!(Instant::now() < deadline, "distccd does not answer");
            std::thread::sleep(Duration::from_millis(20));
        }
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn distcc_compiles_on_a_server() {
    let scratch = project();
    let server = Server::start(&scratch);
    let mut make = scratch.command("make");
    make.args(["-j2", &format!("CC=distcc {}", scratch.path("klc").display())]);
    make.env("DISTCC_HOSTS", format!("127.0.0.1:{}", server.port)).env("DISTCC_DIR", scratch.path(""));
    // Without these, a failure on the server would be hidden by compiling here.
    make.env("DISTCC_FALLBACK", "0").env("DISTCC_SKIP_LOCAL_RETRY", "1");
    support::run(&mut make).success();
    assert_eq!(scratch.run("./program").success(), "circle 3.14\n");
}
