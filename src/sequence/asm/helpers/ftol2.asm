; The steps of _ftol2: rounds ST0 as the control word says, then corrects toward zero.
push ebp
mov ebp, esp
sub esp, 16
fld st0
fst dword ptr [ebp-4]           ; for its sign
fistp qword ptr [ebp-16]
fild qword ptr [ebp-16]
mov eax, [ebp-16]
mov edx, [ebp-12]
test eax, eax
jnz ftol2.correct
test edx, 0x7fffffff
jnz ftol2.correct
fstp st0                        ; zero, or the indefinite
fstp st0
jmp ftol2.done
ftol2.correct:
fsubp st1, st0
fstp dword ptr [ebp-8]
mov ecx, [ebp-8]
cmp dword ptr [ebp-4], 0
jl ftol2.negative
add ecx, 0x7fffffff             ; carries if the difference is negative and not zero
sbb eax, 0
sbb edx, 0
jmp ftol2.done
ftol2.negative:
xor ecx, 0x80000000
add ecx, 0x7fffffff
adc eax, 0
adc edx, 0
ftol2.done:
leave
ret
