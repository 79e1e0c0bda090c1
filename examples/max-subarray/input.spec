n
a[n]
where
  1 <= n <= 10^5
  -100 <= a <= 100
