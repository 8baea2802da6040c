function depth(left: longint): longint;
begin
  if left = 0 then depth := 0 else depth := depth(left - 1) + 1
end;

var a, b, i: longint; block: pointer;
begin
  readln(a, b);
  if a = 3 then for i := 1 to b do begin getmem(block, 1048576); fillchar(block^, 1048576, 1) end;
  if a = 1 then writeln(depth(b)) else if a = 2 then writeln(a div b) else writeln(a + b)
end.
