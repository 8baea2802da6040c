def depth(left)
  left.zero? ? 0 : depth(left - 1) + 1
end

a, b = gets.split.map(&:to_i)
puts case a
     when 1 then depth(b)
     when 2 then a / b
     when 3 then Array.new(b) { "x" * (1 << 20) }.size
     else a + b
     end
