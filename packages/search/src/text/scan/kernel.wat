;; The byte loops of searching and indexing. Positions are offsets into this module's memory.
;; Vector loads may run past the range asked for, so callers leave slack after their data.
(module
  (memory (export "memory") 8)

  ;; Whether the text at $at is the needle. A needle is stored in 32-byte rows: 16 of its bytes,
  ;; then a mask to OR into the text first (0x20 lowers a letter, 0xFF accepts any byte).
  (func $isNeedleAt (param $at i32) (param $needle i32) (param $length i32) (result i32)
    (loop $rows
      (if (i32.eqz (i8x16.all_true (i8x16.eq
            (v128.or (v128.load (local.get $at)) (v128.load offset=16 (local.get $needle)))
            (v128.load (local.get $needle)))))
        (then (return (i32.const 0))))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (local.set $needle (i32.add (local.get $needle) (i32.const 32)))
      (local.set $length (i32.sub (local.get $length) (i32.const 16)))
      (br_if $rows (i32.gt_s (local.get $length) (i32.const 0))))
    (i32.const 1))

  ;; Where byte $index of a needle is stored.
  (func $needleByte (param $needle i32) (param $index i32) (result i32)
    (i32.add
      (i32.add (local.get $needle) (local.get $index))
      (i32.and (local.get $index) (i32.const -16))))

  ;; Whether the byte at $at lies in [$start, $end), and is an ASCII letter, a digit or `_`.
  (func $isWordByte (param $at i32) (param $start i32) (param $end i32) (result i32)
    (local $byte i32)
    (local.set $byte (i32.load8_u (local.get $at)))
    (i32.and
      (i32.and (i32.ge_u (local.get $at) (local.get $start)) (i32.lt_u (local.get $at) (local.get $end)))
      (i32.or (i32.eq (local.get $byte) (i32.const 0x5f)) (i32.or
        (i32.lt_u (i32.sub (local.get $byte) (i32.const 0x30)) (i32.const 10))
        (i32.lt_u (i32.sub (i32.or (local.get $byte) (i32.const 0x20)) (i32.const 0x61)) (i32.const 26))))))

  ;; The first place from $at on, in steps of 64, at which one of 64 places fits the needle in its bytes
  ;; $first and $second, or else a place past $last. Those 64 are left in $fits. This loop makes no
  ;; call, so its vectors stay in registers.
  (global $fits (mut i64) (i64.const 0))
  (func $skipToFit
    (param $at i32) (param $last i32) (param $needle i32) (param $first i32) (param $second i32) (result i32)
    (local $place i32) (local $firstAt i32) (local $secondAt i32)
    (local $firstByte v128) (local $firstMask v128) (local $secondByte v128) (local $secondMask v128)
    (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $place (call $needleByte (local.get $needle) (local.get $first)))
    (local.set $firstAt (call $needleByte (local.get $needle) (local.get $second)))
    (local.set $firstByte (v128.load8_splat (local.get $place)))
    (local.set $firstMask (v128.load8_splat offset=16 (local.get $place)))
    (local.set $secondByte (v128.load8_splat (local.get $firstAt)))
    (local.set $secondMask (v128.load8_splat offset=16 (local.get $firstAt)))
    (loop $vectors
      (if (i32.gt_s (local.get $at) (local.get $last)) (then (return (local.get $at))))
      (local.set $firstAt (i32.add (local.get $at) (local.get $first)))
      (local.set $secondAt (i32.add (local.get $at) (local.get $second)))
      (local.set $a (v128.and
          (i8x16.eq (local.get $firstByte) (v128.or (local.get $firstMask) (v128.load (local.get $firstAt))))
          (i8x16.eq (local.get $secondByte) (v128.or (local.get $secondMask) (v128.load (local.get $secondAt))))))
      (local.set $b (v128.and
          (i8x16.eq (local.get $firstByte) (v128.or (local.get $firstMask) (v128.load offset=16 (local.get $firstAt))))
          (i8x16.eq (local.get $secondByte) (v128.or (local.get $secondMask) (v128.load offset=16 (local.get $secondAt))))))
      (local.set $c (v128.and
          (i8x16.eq (local.get $firstByte) (v128.or (local.get $firstMask) (v128.load offset=32 (local.get $firstAt))))
          (i8x16.eq (local.get $secondByte) (v128.or (local.get $secondMask) (v128.load offset=32 (local.get $secondAt))))))
      (local.set $d (v128.and
          (i8x16.eq (local.get $firstByte) (v128.or (local.get $firstMask) (v128.load offset=48 (local.get $firstAt))))
          (i8x16.eq (local.get $secondByte) (v128.or (local.get $secondMask) (v128.load offset=48 (local.get $secondAt))))))
      (local.set $at (i32.add (local.get $at) (i32.const 64)))
      (br_if $vectors (i32.eqz (i8x16.bitmask
        (v128.or (v128.or (local.get $a) (local.get $b)) (v128.or (local.get $c) (local.get $d)))))))
    (global.set $fits (i64.or
      (i64.extend_i32_u (i32.or (i8x16.bitmask (local.get $a)) (i32.shl (i8x16.bitmask (local.get $b)) (i32.const 16))))
      (i64.shl (i64.extend_i32_u (i32.or (i8x16.bitmask (local.get $c)) (i32.shl (i8x16.bitmask (local.get $d)) (i32.const 16))))
        (i64.const 32))))
    (i32.sub (local.get $at) (i32.const 64)))

  ;; The first place of the needle in [$at, $end), or -1. Places are tried on two of its rare bytes,
  ;; $first and $second, and only where both fit on all of it.
  ;; With $isWord, places inside a longer ASCII word are passed over.
  (func (export "find")
    (param $at i32) (param $end i32) (param $needle i32) (param $length i32)
    (param $first i32) (param $second i32) (param $isWord i32) (result i32)
    (local $start i32) (local $last i32) (local $hits i64) (local $place i32)
    (local.set $start (local.get $at))
    (local.set $last (i32.sub (local.get $end) (local.get $length)))
    (block $absent
      (loop $stretches
        (local.set $at (call $skipToFit
          (local.get $at) (local.get $last) (local.get $needle) (local.get $first) (local.get $second)))
        (br_if $absent (i32.gt_s (local.get $at) (local.get $last)))
        (local.set $hits (global.get $fits))
        (loop $candidates
          (local.set $place (i32.add (local.get $at) (i32.wrap_i64 (i64.ctz (local.get $hits)))))
          (br_if $absent (i32.gt_s (local.get $place) (local.get $last)))
          (if (call $isNeedleAt (local.get $place) (local.get $needle) (local.get $length))
            (then
              (if (i32.eqz (local.get $isWord)) (then (return (local.get $place))))
              (if (i32.eqz (i32.or
                    (call $isWordByte (i32.sub (local.get $place) (i32.const 1)) (local.get $start) (local.get $end))
                    (call $isWordByte (i32.add (local.get $place) (local.get $length)) (local.get $start) (local.get $end))))
                (then (return (local.get $place))))))
          (local.set $hits (i64.and (local.get $hits) (i64.sub (local.get $hits) (i64.const 1))))
          (br_if $candidates (i64.ne (local.get $hits) (i64.const 0))))
        (local.set $at (i32.add (local.get $at) (i32.const 64)))
        (br $stretches)))
    (i32.const -1))

  ;; The first place of $byte in [$at, $end), or $end.
  (func (export "indexOf") (param $at i32) (param $end i32) (param $byte i32) (result i32)
    (local $hits i32) (local $wanted v128)
    (local.set $wanted (i8x16.splat (local.get $byte)))
    (loop $vectors
      (local.set $hits (i8x16.bitmask (i8x16.eq (v128.load (local.get $at)) (local.get $wanted))))
      (if (i32.eqz (local.get $hits)) (then
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br_if $vectors (i32.lt_u (local.get $at) (local.get $end)))
        (return (local.get $end)))))
    (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $hits))))
    (select (local.get $at) (local.get $end) (i32.lt_u (local.get $at) (local.get $end))))

  ;; The start of the line that holds $at, but no less than $start.
  (func (export "lineStart") (param $start i32) (param $at i32) (result i32)
    (block $found
      (loop $bytes
        (br_if $found (i32.le_u (local.get $at) (local.get $start)))
        (br_if $found (i32.eq (i32.load8_u (i32.sub (local.get $at) (i32.const 1))) (i32.const 10)))
        (local.set $at (i32.sub (local.get $at) (i32.const 1)))
        (br $bytes)))
    (local.get $at))

  ;; The number of line feeds in [$at, $end).
  (func (export "countLines") (param $at i32) (param $end i32) (result i32)
    (local $count i32) (local $hits i32) (local $left i32) (local $lineFeed v128)
    (local.set $lineFeed (i8x16.splat (i32.const 10)))
    (block $long
      (loop $stretches
        (br_if $long (i32.ge_u (i32.add (local.get $at) (i32.const 64)) (local.get $end)))
        (local.set $count (i32.add (local.get $count) (i32.add
          (i32.popcnt (i32.or (i8x16.bitmask (i8x16.eq (local.get $lineFeed) (v128.load (local.get $at))))
            (i32.shl (i8x16.bitmask (i8x16.eq (local.get $lineFeed) (v128.load offset=16 (local.get $at)))) (i32.const 16))))
          (i32.popcnt (i32.or (i8x16.bitmask (i8x16.eq (local.get $lineFeed) (v128.load offset=32 (local.get $at))))
            (i32.shl (i8x16.bitmask (i8x16.eq (local.get $lineFeed) (v128.load offset=48 (local.get $at)))) (i32.const 16)))))))
        (local.set $at (i32.add (local.get $at) (i32.const 64)))
        (br $stretches)))
    (loop $vectors
      (local.set $hits (i8x16.bitmask (i8x16.eq (v128.load (local.get $at)) (local.get $lineFeed))))
      (local.set $left (i32.sub (local.get $end) (local.get $at)))
      (if (i32.gt_s (local.get $left) (i32.const 16)) (then
        (local.set $count (i32.add (local.get $count) (i32.popcnt (local.get $hits))))
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br $vectors))))
    (i32.add (local.get $count) (i32.popcnt (i32.and (local.get $hits)
      (i32.sub (i32.shl (i32.const 1) (local.get $left)) (i32.const 1))))))

  ;; Fletcher's two sums of [$at, $end), in four lanes, mixed with the last bytes into one number.
  (func (export "checksum") (param $at i32) (param $end i32) (result i32)
    (local $sum v128) (local $sumOfSums v128) (local $hash i32)
    (local.set $sum (v128.const i32x4 1 1 1 1))
    (block $whole
      (loop $vectors
        (br_if $whole (i32.gt_u (i32.add (local.get $at) (i32.const 16)) (local.get $end)))
        (local.set $sum (i32x4.add (local.get $sum) (v128.load (local.get $at))))
        (local.set $sumOfSums (i32x4.add (local.get $sumOfSums) (local.get $sum)))
        (local.set $at (i32.add (local.get $at) (i32.const 16)))
        (br $vectors)))
    (local.set $sum (i32x4.add
      (i32x4.mul (local.get $sum) (v128.const i32x4 0x9e3779b1 0x85ebca6b 0xc2b2ae35 0x27d4eb2f))
      (i32x4.mul (local.get $sumOfSums) (v128.const i32x4 0x165667b2 0x7feb352e 0x846ca68a 0x2c1b3c6e))))
    (local.set $hash (i32.add
      (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
      (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))
    (block $done
      (loop $bytes
        (br_if $done (i32.ge_u (local.get $at) (local.get $end)))
        (local.set $hash (i32.mul (i32.xor (local.get $hash) (i32.load8_u (local.get $at))) (i32.const 0x01000193)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $bytes)))
    (local.get $hash))

  ;; For each gram within a line of [$at, $end), sets bytes in the 64 KiB at $table: two for a gram
  ;; of 3 bytes, and one for a gram of 5. text-index/grams.ts hashes a query's grams the same way.
  (func (export "markGrams") (param $at i32) (param $end i32) (param $table i32)
    (local $byte i32) (local $column i32) (local $recent i64) (local $short i32) (local $long i32)
    (loop $bytes
      (local.set $byte (i32.load8_u (local.get $at)))
      (local.set $recent (i64.or (i64.shl (local.get $recent) (i64.const 8))
        (i64.extend_i32_u (i32.or (local.get $byte) (i32.const 0x20)))))
      (local.set $column (select (i32.const 0) (i32.add (local.get $column) (i32.const 1))
        (i32.eq (local.get $byte) (i32.const 10))))

      ;; A gram that would reach into the line before hashes to 0, which is cheaper than a branch.
      (local.set $short (select
        (i32.wrap_i64 (i64.shr_u
          (i64.mul (i64.and (local.get $recent) (i64.const 0xffffff)) (i64.const 0x9e3779b97f4a7c15))
          (i64.const 32)))
        (i32.const 0) (i32.ge_u (local.get $column) (i32.const 3))))
      (local.set $long (select
        (i32.wrap_i64 (i64.shr_u
          (i64.mul (i64.and (local.get $recent) (i64.const 0xffffffffff)) (i64.const 0x9e3779b97f4a7c15))
          (i64.const 48)))
        (i32.const 0) (i32.ge_u (local.get $column) (i32.const 5))))
      (i32.store8 (i32.add (local.get $table) (i32.shr_u (local.get $short) (i32.const 16))) (i32.const 0x80))
      (i32.store8 (i32.add (local.get $table) (i32.and (local.get $short) (i32.const 0xffff))) (i32.const 0x80))
      (i32.store8 (i32.add (local.get $table) (local.get $long)) (i32.const 0x80))

      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $bytes (i32.lt_u (local.get $at) (local.get $end)))))

  ;; Lists the marked hashes as 16-bit numbers at $list, clears the table, and returns their count.
  (func (export "takeHashes") (param $table i32) (param $list i32) (result i32)
    (local $hash i32) (local $row i32) (local $marks i32) (local $next i32)
    (local.set $next (local.get $list))
    (loop $rows
      (local.set $row (i32.add (local.get $table) (local.get $hash)))
      (local.set $marks (i32.or (i8x16.bitmask (v128.load (local.get $row)))
        (i32.shl (i8x16.bitmask (v128.load offset=16 (local.get $row))) (i32.const 16))))
      (if (local.get $marks) (then
        (loop $marked
          (i32.store16 (local.get $next) (i32.add (local.get $hash) (i32.ctz (local.get $marks))))
          (local.set $next (i32.add (local.get $next) (i32.const 2)))
          (local.set $marks (i32.and (local.get $marks) (i32.sub (local.get $marks) (i32.const 1))))
          (br_if $marked (local.get $marks)))))
      (local.set $hash (i32.add (local.get $hash) (i32.const 32)))
      (br_if $rows (i32.lt_u (local.get $hash) (i32.const 0x10000))))
    (memory.fill (local.get $table) (i32.const 0) (i32.const 0x10000))
    (i32.shr_u (i32.sub (local.get $next) (local.get $list)) (i32.const 1)))
)
