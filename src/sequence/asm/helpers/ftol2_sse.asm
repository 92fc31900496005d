; The steps of _ftol2_sse: pops ST0 as an f64 and truncates that into EAX.
push ebp
mov ebp, esp
sub esp, 8
fstp qword ptr [esp]
cvttsd2si eax, [esp]
leave
ret
