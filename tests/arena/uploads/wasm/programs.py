"""Tiny programs in WebAssembly's text format."""

import wasmtime

from eights.arena.uploads import read_bundle

_IMPORTS = {
    "fd_read": "i32 i32 i32 i32",
    "fd_write": "i32 i32 i32 i32",
    "random_get": "i32 i32",
    "clock_time_get": "i32 i64 i32",
    "poll_oneoff": "i32 i32 i32 i32",
    "path_open": "i32 i32 i32 i32 i32 i64 i64 i32 i32",
    "sock_accept": "i32 i32 i32",
    "fd_prestat_get": "i32 i32",
}
_HELPERS = r"""
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 4)
    (data (i32.const 32) "0123456789abcdef{\"moves\":[\"")
    (data (i32.const 64) "\"]}\n")
    (func $write (param $to i32) (param $start i32) (param $size i32)
        (i32.store (i32.const 0) (local.get $start)) (i32.store (i32.const 4) (local.get $size))
        (drop (call $fd_write (local.get $to) (i32.const 0) (i32.const 1) (i32.const 8))))
    ;; Reads to 4096, and gives the size.
    (func $read (result i32)
        (i32.store (i32.const 0) (i32.const 4096)) (i32.store (i32.const 4) (i32.const 200000))
        (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
        (i32.load (i32.const 8)))
    ;; Logs a line of 16 hexadecimal digits.
    (func $show (param $number i64) (local $place i32)
        (loop $digits
            (local.set $number (i64.rotl (local.get $number) (i64.const 4)))
            (i32.store8 offset=80 (local.get $place)
                (i32.load8_u offset=32 (i32.wrap_i64 (i64.and (local.get $number) (i64.const 15)))))
            (local.set $place (i32.add (local.get $place) (i32.const 1)))
            (br_if $digits (i32.ne (local.get $place) (i32.const 16))))
        (i32.store8 (i32.const 96) (i32.const 10))
        (call $write (i32.const 2) (i32.const 80) (i32.const 17)))
    ;; Answers with the first legal move, which follows the first `moves":[` of the request.
    (func $answer (local $move i32) (local $size i32)
        (drop (call $read))
        (loop $search
            (local.set $move (i32.add (local.get $move) (i32.const 1)))
            (br_if $search (i64.ne (i64.load offset=4096 (local.get $move)) (i64.load (i32.const 50)))))
        (loop $measure
            (local.set $size (i32.add (local.get $size) (i32.const 1)))
            (i32.load8_u offset=4105 (i32.add (local.get $move) (local.get $size)))
            (br_if $measure (i32.ne (i32.const 34))))
        (call $write (i32.const 1) (i32.const 48) (i32.const 11))
        (call $write (i32.const 1) (i32.add (local.get $move) (i32.const 4105)) (local.get $size))
        (call $write (i32.const 1) (i32.const 64) (i32.const 4)))
"""
ANSWER = "(call $answer)"


def module(text):
    return read_bundle(bytes(wasmtime.wat2wasm(text)), "mine.wasm")


def program(body=ANSWER, text=""):
    """`body` is that of its `_start`, and `text` lies at 1024."""
    imports = "".join(
        f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {parameters}) (result i32)))'
        for name, parameters in _IMPORTS.items()
    )
    data = "".join(f"\\{byte:02x}" for byte in text.encode())
    own = f'(data (i32.const 1024) "{data}") (func $main (export "_start") {body})'
    return module(f"(module {imports} {_HELPERS} {own})")


def printing(text, then="", to=1):
    return program(
        f"(call $write (i32.const {to}) (i32.const 1024) (i32.const {len(text.encode())})) {then}", text
    )


def numbers_shown(bot):
    return [int(line, 16) for line in bot.log.split()]
