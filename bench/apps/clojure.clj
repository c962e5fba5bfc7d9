;; clojure.clj ROUNDS: persistent collections, lazy sequences, protocols, the reader and the compiler.
(ns apps.clojure
  (:require [clojure.string :as string]))

(def ^java.util.Random random (java.util.Random. 1))

(defn below ^long [^long limit]
  (.nextInt random (int limit)))

(defprotocol Priced
  (price [item]))

(defrecord Part [^long cost ^long number]
  Priced
  (price [_] (* cost number)))

(defrecord Kit [parts]
  Priced
  (price [_] (transduce (map price) + parts)))

(defn item [^long depth]
  (if (zero? depth)
    (->Part (below 100) (inc (below 5)))
    (->Kit (vec (repeatedly (inc (below 4)) #(item (below depth)))))))

(defn distances
  "Dijkstra's shortest paths from node 0."
  [graph]
  (loop [known {} frontier (sorted-set [0 0])]
    (if-let [[distance node :as nearest] (first frontier)]
      (if (known node)
        (recur known (disj frontier nearest))
        (recur (assoc known node distance)
               (into (disj frontier nearest)
                     (for [[to length] (graph node)] [(+ distance length) to]))))
      known)))

(defn summary ^String [numbers]
  (->> (group-by #(mod % 7) numbers)
       (map (fn [[k group]] [k (/ (reduce + group) (count group))]))
       (sort-by first)
       (map #(string/join ":" %))
       (string/join " ")))

(defn round [^long number]
  (let [graph (into {} (for [node (range 60)] [node (vec (repeatedly 4 #(vector (below 60) (below 50))))]))
        reached (distances (read-string (pr-str graph)))]
    [(price (item 7))
     (summary (vals reached))
     (count (frequencies (re-seq #"\d+" (pr-str reached))))
     (when (zero? (mod number 100))
       (eval `(reduce + (for [x# (range ~(below 50)) :when (odd? x#)] (* x# x#)))))]))

(prn (round 0))
(prn (hash (mapv (comp hash round) (range 1 (parse-long (first *command-line-args*))))))
