depth :: Int -> Int
depth left = if left == 0 then 0 else depth (left - 1) + 1

main :: IO ()
main = do
  [a, b] <- map read . words <$> getLine
  print $ case a of
    1 -> depth b
    2 -> a `div` b
    3 -> head (reverse [1 .. b * 30000])
    _ -> a + b
