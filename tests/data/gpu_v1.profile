truewarp-profile 1
device NVIDIA H100 80GB HBM3, 132 multiprocessors
build 0.1.0-638fcc85

capability                 90
multiprocessors            132
schedulers                 4
registers                  65536
shared_bytes               228352
cache_bytes                52428800
double_cost                1
hertz                      1980000000
issue_cycles               2.018
latency_cycles             4.059
memory_cycles              727.2
memory_bytes_per_second    2.994e+12
bus_bytes_per_second       4.044e+10
unstaged_bytes_per_second  9.246e+09
launch_seconds             8.644e-06
queue_seconds              2.94e-06
start_seconds              0.3034

# Measured over predicted time, for predictions of 1 us, 10 us ... 100 ms.

operation scan 1
cuda-single-pass                 1.000 1.062 0.981 1.043 1.020 1.000
cuda-single-pass:kib=8           1.000 0.934 1.011 1.087 1.000 1.000

end
