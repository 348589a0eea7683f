const PIECES = { hand: 14, match: 40 };

/** Suits that fall over the table. With reduced motion there are none. */
export function Celebration({ of }: { of: keyof typeof PIECES }) {
  return (
    <div class="celebration" aria-hidden="true">
      {Array.from({ length: PIECES[of] }, (_, index) => (
        <i
          key={index}
          style={{
            "--across": `${(index * 61.8) % 100}%`,
            "--wait": `${(index * 137) % (PIECES[of] * 40)}ms`,
          }}
        />
      ))}
    </div>
  );
}
