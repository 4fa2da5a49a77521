;; Dot products of one int8 vector with many. Lengths are multiples of 16.
(module
  (memory (export "memory") 8)

  ;; $question holds 16-bit numbers. Writes one 32-bit product for each of $count rows to $out.
  (func (export "dots")
    (param $question i32) (param $rows i32) (param $length i32) (param $count i32) (param $out i32)
    (local $sum v128) (local $row v128) (local $at i32) (local $rowEnd i32)
    (loop $eachRow
      (local.set $sum (v128.const i32x4 0 0 0 0))
      (local.set $at (local.get $question))
      (local.set $rowEnd (i32.add (local.get $rows) (local.get $length)))
      (loop $sixteen
        (local.set $row (v128.load (local.get $rows)))
        (local.set $sum (i32x4.add (local.get $sum) (i32x4.add
          (i32x4.dot_i16x8_s
            (i16x8.extend_low_i8x16_s (local.get $row)) (v128.load (local.get $at)))
          (i32x4.dot_i16x8_s
            (i16x8.extend_high_i8x16_s (local.get $row)) (v128.load offset=16 (local.get $at))))))
        (local.set $at (i32.add (local.get $at) (i32.const 32)))
        (local.set $rows (i32.add (local.get $rows) (i32.const 16)))
        (br_if $sixteen (i32.lt_u (local.get $rows) (local.get $rowEnd))))
      (i32.store (local.get $out) (i32.add
        (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
        (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (local.set $count (i32.sub (local.get $count) (i32.const 1)))
      (br_if $eachRow (i32.gt_s (local.get $count) (i32.const 0))))))
