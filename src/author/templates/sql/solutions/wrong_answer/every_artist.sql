SELECT artist, COUNT(*) FROM songs GROUP BY artist;
