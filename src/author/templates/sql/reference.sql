SELECT artist, COUNT(*) FROM songs GROUP BY artist HAVING COUNT(*) > 1;
