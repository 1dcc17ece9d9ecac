truewarp-profile 1
device AMD EPYC, model a00f11, 2 processors
build 0.1.0-638fcc85
beside NVIDIA H100 80GB HBM3, 132 multiprocessors

processors                 2
cache_bytes                524288
hertz                      3.164e+09
issue_rate_portable        3.97
issue_rate_avx2            4.053
issue_rate_avx512          1.8
crowded_pace               0.9986
cache_bytes_per_second     7.362e+10
bytes_per_second           1.528e+10
all_bytes_per_second       2.873e+10
store_cost                 0.593
bypass_cost                0.1335
fresh_bytes_per_second     6.044e+08
thread_seconds             8.448e-07
thread_start_seconds       2.971e-05

# Measured over predicted time, for predictions of 1 us, 10 us ... 100 ms.

operation edit 1
reference                        1.205 1.091 1.158 1.065 1.091 0.872
portable-lanes                   1.069 1.057 1.261 1.160 1.136 0.873
portable-diagonals               0.992 0.988 1.081 1.038 1.039 0.890
portable-bands                   1.036 1.166 1.152 1.159 1.163 0.879
portable-bands:words=1           1.010 1.031 1.010 0.998 1.000 1.000
portable-bands:words=2           0.963 0.942 0.991 1.010 0.993 1.000
portable-bands:words=3           1.004 1.065 0.997 1.036 1.045 1.004

end
